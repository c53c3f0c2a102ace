//! The records of one root, in a form that can be stored and then queried in place.

mod build;
mod layout;

use std::borrow::Cow;

use crate::backend::{MAX_FIELD_LENGTH, literal_start, prints};
use crate::eval::evaluate;
use crate::{Limit, Limits, Sources};
use layout::{CatalogReader, CatalogTable, NONE};

/// What evaluating a root yields: the name, places, classes and other spellings of each record.
#[derive(Default)]
pub struct Catalog {
    reader: CatalogReader,
}

/// One record of a [`Catalog`].
#[derive(Clone, Copy)]
pub struct CatalogRecord<'a> {
    /// An anonymous def is called `anonymous_` and a number, which is not the number that `llvm-tblgen` gives it.
    pub name: &'a str,
    /// What it is to LLVM.
    pub category: Category,
    /// The C++ namespace of an instruction, register, register class or generated class, if it names one.
    pub namespace: &'a str,
    reader: &'a CatalogReader,
    number: u32,
    last_step: u32,
    classes: u32,
}

/// Where a def or defm is named, or where an anonymous one starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DefSite<'a> {
    /// The file's path.
    pub path: &'a [u8],
    /// The byte offset in the file.
    pub offset: u32,
}

/// What a record is to LLVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    /// A machine instruction or a pseudo-instruction.
    Instruction,
    /// An IR intrinsic.
    Intrinsic,
    /// A register, or one of those that a `RegisterTuples` makes.
    Register,
    /// A register class.
    RegisterClass,
    /// A GlobalISel register bank.
    RegisterBank,
    /// A `SubRegIndex`.
    SubregisterIndex,
    /// A `SubtargetFeature`.
    Feature,
    /// A CPU model.
    Processor,
    /// A back end's `Target` record.
    Target,
    /// Anything else.
    Other,
}

/// A kind of name that a record has besides its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Alias {
    /// A register as MIR writes it: the record's name in lower case.
    Register,
    /// A register as assembly writes it.
    AssemblyRegister,
    /// A register class or bank as MIR writes it.
    RegisterClass,
    /// A subregister index as MIR writes it.
    SubregisterIndex,
    /// An intrinsic's `llvm.…` name, without overload suffixes.
    Intrinsic,
    /// An instruction's mnemonic, with `*` wherever an operand is part of the word.
    Mnemonic,
    /// A processor as `-mcpu` names it.
    Cpu,
    /// A feature as `-mattr` names it.
    Feature,
    /// The C builtin that an intrinsic implements.
    Builtin,
    /// The C++ enumerator of a selection node, or the function that matches a complex pattern.
    Code,
    /// The instruction that this one is an encoding of, and takes its assembly from.
    Origin,
    /// An operation of MLIR with its dialect. A type's has `!` before it, and an attribute's `#`.
    Operation,
    /// The C++ class that is generated from it.
    Class,
    /// An option's enumerator, less the prefix that its program adds.
    OptionId,
    /// An option as a command line has it, less the dashes.
    Flag,
    /// The same for one whose value follows with no space.
    JoinedFlag,
    /// The template of a diagnostic.
    Message,
}

impl Catalog {
    /// Raise this whenever the layout or any answer changes, so that stored catalogs are made again.
    pub const VERSION: u32 = 2;

    /// Runs `root` and its includes, and lists the records that they make.
    pub fn evaluate(sources: &dyn Sources, root: &[u8], limits: Limits) -> Catalog {
        let reader = evaluate(sources, root, limits, |evaluator| build::build(evaluator, sources));
        Catalog { reader: reader.unwrap_or_default() }
    }

    /// Reads what [`Catalog::as_bytes`] gave under the same [`Catalog::VERSION`].
    pub fn from_bytes(bytes: Vec<u8>) -> Option<Catalog> {
        CatalogReader::new(bytes).map(|reader| Catalog { reader })
    }

    /// The catalog in its stored form.
    pub fn as_bytes(&self) -> &[u8] {
        &self.reader.bytes
    }

    /// Whether every file is as it was, and every `include` still finds what it found, or still finds nothing.
    pub fn is_current(&self, sources: &dyn Sources) -> bool {
        let reader = &self.reader;
        let is_unchanged =
            |[path, hash]: [u32; 2]| sources.hash(reader.string(path)).is_some_and(|now| now == reader.string(hash));
        let finds_the_same = |[includer, written, found]: [u32; 3]| {
            let now = sources.locate(path_of(reader, includer), reader.text(written));
            now.as_deref() == (found != NONE).then(|| path_of(reader, found))
        };
        reader.count(CatalogTable::Files) > 0
            && reader.rows(CatalogTable::Files, 0).all(is_unchanged)
            && reader.rows(CatalogTable::Includes, 0).all(finds_the_same)
    }

    /// The limit that cut the evaluation short, if one did.
    pub fn limit_met(&self) -> Option<Limit> {
        Limit::ALL.get(self.reader.limit().checked_sub(1)? as usize).copied()
    }

    /// The path of each file that was read, the root first.
    pub fn files(&self) -> impl Iterator<Item = &[u8]> {
        self.reader.rows(CatalogTable::Files, 0).map(|[path, _]| self.reader.string(path))
    }

    /// The includes that were not found, as written.
    pub fn missing_includes(&self) -> impl Iterator<Item = &str> {
        let missing = self.reader.rows(CatalogTable::Includes, 0).filter(|&[_, _, found]| found == NONE);
        missing.map(|[_, written, _]| self.reader.text(written))
    }

    /// Every record, in order of name.
    pub fn records(&self) -> impl Iterator<Item = CatalogRecord<'_>> {
        (0..self.reader.count(CatalogTable::Records)).filter_map(|number| self.entry(number))
    }

    /// The record with this name.
    pub fn record(&self, name: &str) -> Option<CatalogRecord<'_>> {
        let is_before = |row: [u32; 5]| self.reader.string(row[0]) < name.as_bytes();
        self.entry(self.reader.search(CatalogTable::Records, is_before)).filter(|entry| entry.name == name)
    }

    /// The records that have `place` in their [`CatalogRecord::chain`].
    pub fn made_at(&self, place: DefSite) -> Vec<CatalogRecord<'_>> {
        let mut passes: Vec<bool> = Vec::new();
        for [file, offset, before] in self.reader.rows(CatalogTable::Steps, 0) {
            let is_here = offset == place.offset && path_of(&self.reader, file) == place.path;
            passes.push(is_here || passes.get(before as usize) == Some(&true));
        }
        let rows = (0..).zip(self.reader.rows::<5>(CatalogTable::Records, 0));
        let made = rows.filter(|(_, row)| passes.get(row[1] as usize) == Some(&true));
        made.filter_map(|(number, _)| self.entry(number)).collect()
    }

    /// The records that `spelling` stands for.
    ///
    /// An intrinsic may have overload suffixes, and the longest name wins. Among the mnemonics that can print the word,
    /// those that spell out most of it win. A record's own name counts as spelling all of it, as in `V_ADD_F32_e32`.
    pub fn aliased(&self, alias: Alias, spelling: &str) -> Vec<CatalogRecord<'_>> {
        let spelling = &*alias.normal_form(spelling);
        let records: Vec<u32> = match alias {
            Alias::Mnemonic => self.printing(spelling),
            Alias::Intrinsic => {
                let mut names = std::iter::successors(Some(spelling), |name| Some(name.rsplit_once('.')?.0));
                names.find_map(|name| self.starting(alias, name).next()).into_iter().map(|(_, it)| it).collect()
            }
            _ => self.starting(alias, spelling).map(|(_, record)| record).collect(),
        };
        records.into_iter().filter_map(|record| self.entry(record)).collect()
    }

    /// Every name of one kind, each with its record.
    pub fn aliases(&self, alias: Alias) -> impl Iterator<Item = (&str, CatalogRecord<'_>)> {
        let first = self.reader.search(CatalogTable::Aliases, |[own, _, _]| own < alias as u32);
        let rows = self.reader.rows(CatalogTable::Aliases, first).take_while(move |&[own, _, _]| own == alias as u32);
        rows.filter_map(|[_, text, record]| Some((self.reader.text(text), self.entry(record)?)))
    }

    fn printing(&self, word: &str) -> Vec<u32> {
        let starts = (1..=word.len().min(MAX_FIELD_LENGTH)).filter_map(|length| word.get(..length));
        let candidates = starts.flat_map(|start| self.starting(Alias::Mnemonic, start));
        let score = |(mnemonic, record)| {
            let spelled = prints(mnemonic, word)?;
            let is_named_so =
                self.entry(record)?.name.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
            Some((if is_named_so { word.len() } else { spelled }, record))
        };
        let matches: Vec<(usize, u32)> = candidates.filter_map(score).collect();
        let best = matches.iter().map(|&(spelled, _)| spelled).max();
        let mut records: Vec<u32> = matches.iter().filter(|it| Some(it.0) == best).map(|it| it.1).collect();
        records.sort_unstable();
        records.dedup();
        records
    }

    /// The aliases whose text before any operand is `start`, each with its record.
    fn starting(&self, alias: Alias, start: &str) -> impl Iterator<Item = (&str, u32)> {
        let key = |[alias, text, _]: [u32; 3]| (alias, literal_start(self.reader.text(text)));
        let first = self.reader.search(CatalogTable::Aliases, |row| key(row) < (alias as u32, start));
        let rows =
            self.reader.rows(CatalogTable::Aliases, first).take_while(move |&row| key(row) == (alias as u32, start));
        rows.map(|[_, text, record]| (self.reader.text(text), record))
    }

    fn entry(&self, number: u32) -> Option<CatalogRecord<'_>> {
        let reader = &self.reader;
        let [name, last_step, classes, namespace, category] = reader.row(CatalogTable::Records, number)?;
        let (name, namespace) = (reader.text(name), reader.text(namespace));
        let category = *Category::ALL.get(category as usize)?;
        Some(CatalogRecord { name, category, namespace, reader, number, last_step, classes })
    }
}

impl<'a> CatalogRecord<'a> {
    /// The statements that made the record: the outermost defm first, and the def last.
    pub fn chain(&self) -> Vec<DefSite<'a>> {
        let mut chain = Vec::new();
        let mut step = self.last_step;
        while let Some([file, offset, before]) = self.reader.row(CatalogTable::Steps, step) {
            chain.push(DefSite { path: path_of(self.reader, file), offset });
            step = if before < step { before } else { NONE };
        }
        chain.reverse();
        chain
    }

    /// The classes that its def and its defms name.
    pub fn classes(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.reader.text(self.classes).split_terminator(' ')
    }

    /// Its other names. A mnemonic is cut at its first operand.
    pub fn aliases(&self) -> impl Iterator<Item = (Alias, &'a str)> + use<'a> {
        let CatalogRecord { reader, number, .. } = *self;
        let own = reader.rows(CatalogTable::Aliases, 0).filter(move |&[_, _, record]| record == number);
        let named = own.filter_map(|[alias, text, _]| Some((*Alias::ALL.get(alias as usize)?, reader.text(text))));
        named.map(|(alias, text)| (alias, if alias == Alias::Mnemonic { literal_start(text) } else { text }))
    }

    /// Whether a def or defm without a name made it.
    pub fn is_anonymous(&self) -> bool {
        self.name.contains("anonymous_")
    }
}

fn path_of(reader: &CatalogReader, file: u32) -> &[u8] {
    reader.row(CatalogTable::Files, file).map_or(&[], |[path, _]| reader.string(path))
}

impl Category {
    const ALL: [Category; 10] = {
        use Category::*;
        [
            Instruction,
            Intrinsic,
            Register,
            RegisterClass,
            RegisterBank,
            SubregisterIndex,
            Feature,
            Processor,
            Target,
            Other,
        ]
    };
}

impl Alias {
    const ALL: [Alias; 17] = {
        use Alias::*;
        [
            Register,
            AssemblyRegister,
            RegisterClass,
            SubregisterIndex,
            Intrinsic,
            Mnemonic,
            Cpu,
            Feature,
            Builtin,
            Code,
            Origin,
            Operation,
            Class,
            OptionId,
            Flag,
            JoinedFlag,
            Message,
        ]
    };

    /// Case does not matter in the names that MIR, assembly and a back end's flags use.
    fn normal_form(self, spelling: &str) -> Cow<'_, str> {
        match self {
            Alias::Register
            | Alias::AssemblyRegister
            | Alias::RegisterClass
            | Alias::SubregisterIndex
            | Alias::Mnemonic
            | Alias::Cpu
            | Alias::Feature => spelling.to_ascii_lowercase().into(),
            _ => spelling.into(),
        }
    }
}
