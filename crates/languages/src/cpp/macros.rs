//! The macros of well-known projects that define names, such as `SYSCALL_DEFINE1` and `TEST_F`.

use symtrail_outline::{Kind, MacroRow};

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

pub(super) fn built_in_rows() -> impl Iterator<Item = MacroRow> {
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
