//! Macros that define names, which a reader without a preprocessor has to be told about.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::Kind;

/// One macro and the name that a call of it defines.
///
/// ```toml
/// macro = "SYSCALL_DEFINE*"
/// name = "sys_$1"
/// kind = "function"
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MacroRow {
    /// The macro's name. A final `*` matches any ending.
    #[serde(rename = "macro")]
    pub pattern: String,
    /// The name it defines, where `$1` to `$9` stand for the arguments.
    pub name: String,
    /// With `namespace`, the macro takes no arguments and opens a namespace, or closes one if `name` is empty.
    pub kind: Kind,
    /// The argument that holds the type of what is defined, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub type_argument: Option<u8>,
    /// Whether the call only declares the name.
    #[serde(default)]
    pub declaration: bool,
}

/// The built-in rows, and any that a user adds. Outlines depend on it, so a change calls for making them again.
#[derive(Clone, Debug)]
pub struct MacroTable {
    exact: HashMap<String, MacroRow>,
    /// Longest first, so that the most specific one matches.
    by_prefix: Vec<MacroRow>,
}

impl Default for MacroTable {
    fn default() -> Self {
        let mut table = MacroTable::empty();
        table.extend(built_in_rows());
        table
    }
}

/// A new row replaces one for the same macro.
impl Extend<MacroRow> for MacroTable {
    fn extend<Rows: IntoIterator<Item = MacroRow>>(&mut self, rows: Rows) {
        for row in rows {
            if row.pattern.ends_with('*') {
                self.by_prefix.insert(0, row);
            } else {
                self.exact.insert(row.pattern.clone(), row);
            }
        }
        self.by_prefix.sort_by_key(|row| std::cmp::Reverse(row.pattern.len()));
    }
}

impl MacroTable {
    pub(crate) fn empty() -> Self {
        MacroTable { exact: HashMap::new(), by_prefix: Vec::new() }
    }

    /// The row for a macro.
    pub fn row(&self, name: &str) -> Option<&MacroRow> {
        let matches = |row: &&MacroRow| name.starts_with(&row.pattern[..row.pattern.len() - 1]);
        self.exact.get(name).or_else(|| self.by_prefix.iter().find(matches))
    }
}

/// Macros, the name that each defines, its kind, and the argument that holds its type.
const DEFINING: &[(&str, &str, Kind, Option<u8>)] = &[
    // Linux
    ("SYSCALL_DEFINE*", "sys_$1", Kind::Function, None),
    ("COMPAT_SYSCALL_DEFINE*", "compat_sys_$1", Kind::Function, None),
    ("BPF_CALL_*", "$1", Kind::Function, None),
    ("TRACE_EVENT TRACE_EVENT_FN TRACE_EVENT_CONDITION DECLARE_TRACE", "trace_$1", Kind::Function, None),
    ("DEFINE_EVENT DEFINE_EVENT_FN DEFINE_EVENT_PRINT DEFINE_EVENT_CONDITION", "trace_$2", Kind::Function, None),
    ("DEFINE_PER_CPU*", "$2", Kind::Variable, Some(1)),
    (
        "DEFINE_MUTEX DEFINE_RT_MUTEX DEFINE_SPINLOCK DEFINE_RAW_SPINLOCK DEFINE_RWLOCK DEFINE_SEQLOCK \
         DEFINE_SEMAPHORE DECLARE_RWSEM DEFINE_STATIC_PERCPU_RWSEM DEFINE_SRCU DEFINE_STATIC_SRCU DEFINE_IDR \
         DEFINE_IDA DEFINE_XARRAY* DEFINE_TIMER DEFINE_HASHTABLE DECLARE_HASHTABLE DEFINE_STATIC_KEY_* \
         DEFINE_RATELIMIT_STATE DECLARE_BITMAP DECLARE_COMPLETION DECLARE_WAIT_QUEUE_HEAD DECLARE_WORK \
         DECLARE_DELAYED_WORK DECLARE_TASKLET DECLARE_KFIFO LIST_HEAD HLIST_HEAD LLIST_HEAD RADIX_TREE \
         ATOMIC_NOTIFIER_HEAD BLOCKING_NOTIFIER_HEAD RAW_NOTIFIER_HEAD SIMPLE_DEV_PM_OPS DEFINE_SIMPLE_DEV_PM_OPS \
         DEFINE_SIMPLE_ATTRIBUTE DEFINE_DEBUGFS_ATTRIBUTE",
        "$1",
        Kind::Variable,
        None,
    ),
    ("DECLARE_FLEX_ARRAY __DECLARE_FLEX_ARRAY", "$2", Kind::Variable, Some(1)),
    ("DEVICE_ATTR DEVICE_ATTR_RO DEVICE_ATTR_RW DEVICE_ATTR_WO", "dev_attr_$1", Kind::Variable, None),
    ("DEFINE_SHOW_ATTRIBUTE", "$1_fops", Kind::Variable, None),
    ("ATTRIBUTE_GROUPS", "$1_groups", Kind::Variable, None),
    // GoogleTest, Boost.Test, gflags and Abseil. A test is a method of its suite, whose members it uses.
    ("TEST TEST_F TEST_P TYPED_TEST TYPED_TEST_P", "$1::$2", Kind::Method, None),
    ("BOOST_AUTO_TEST_CASE BOOST_FIXTURE_TEST_CASE MATCHER MATCHER_P*", "$1", Kind::Function, None),
    (
        "DEFINE_bool DEFINE_int32 DEFINE_int64 DEFINE_uint32 DEFINE_uint64 DEFINE_double DEFINE_string",
        "FLAGS_$1",
        Kind::Variable,
        None,
    ),
    ("ABSL_FLAG", "FLAGS_$2", Kind::Variable, None),
    // LLVM
    ("STATISTIC ALWAYS_ENABLED_STATISTIC DEBUG_COUNTER", "$1", Kind::Variable, None),
    ("INITIALIZE_PASS INITIALIZE_PASS_END", "initialize$1Pass", Kind::Function, None),
    ("AST_MATCHER AST_MATCHER_P*", "$2", Kind::Function, None),
    ("AST_POLYMORPHIC_MATCHER*", "$1", Kind::Function, None),
    ("LLVM_LIBC_FUNCTION INTERCEPTOR", "$2", Kind::Function, Some(1)),
    // The standard libraries
    ("_LIBCPP_BEGIN_NAMESPACE_STD _STD_BEGIN", "std", Kind::Namespace, None),
    ("_LIBCPP_END_NAMESPACE_STD _STD_END", "", Kind::Namespace, None),
    // PHP extensions
    ("PHP_FUNCTION ZEND_FUNCTION", "zif_$1", Kind::Function, None),
];

const DECLARING: &[(&str, &str, Kind, Option<u8>)] =
    &[("DECLARE_PER_CPU*", "$2", Kind::Variable, Some(1)), ("DECLARE_STATIC_KEY_*", "$1", Kind::Variable, None)];

fn built_in_rows() -> impl Iterator<Item = MacroRow> {
    let groups = DEFINING.iter().map(|group| (group, false)).chain(DECLARING.iter().map(|group| (group, true)));
    groups.flat_map(|(&(patterns, name, kind, type_argument), declaration)| {
        patterns.split_whitespace().map(move |pattern| MacroRow {
            pattern: pattern.to_owned(),
            name: name.to_owned(),
            kind,
            type_argument,
            declaration,
        })
    })
}
