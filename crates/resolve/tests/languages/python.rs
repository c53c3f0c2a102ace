use crate::{CALLERS, DEF, REFS, check};

#[test]
fn annotations_generics_and_mappings() {
    check(
        DEF,
        r#"
--- a.py
from typing import Callable, Generic, Optional, TypeVar, Union
T = TypeVar("T")
class «name»Pan:
    def «pan»size(self): ...
class Lid:
    def «lid»size(self): ...
class Box(Generic[T]):
    def get(self) -> T: ...
    def each(self, action: Callable[[T], None]): ...
Either = Union["Lid", None]
def f(lids: "dict[«name?»Pan, Lid]", box: Optional[Box[Lid]], either: Either, version):
    is_new = version >= (3, 6)
    for pan, lid in lids.items():
        pan.«pan?»size(), lid.«lid?»size()
    [_.«pan?»size() for _ in lids]
    box.get().«lid?»size(), box.each(lambda it: it.«lid?»size()), either.«lid?»size()"#,
    );
}

#[test]
fn a_variable_has_the_type_that_its_tests_and_latest_value_give() {
    check(
        DEF,
        "
--- a.py
class Pan:
    def «pan»size(self): ...
class Lid:
    def «lid»size(self): ...
def f(it: Pan | Lid):
    if isinstance(it, Lid):
        return it.«lid?»size()
    it.«pan?»size()
    other = Pan()
    other = Lid()
    other.«lid?»size()
    made = Lid.__new__(Lid)
    made.«lid?»size()",
    );
}

#[test]
fn a_package_may_import_its_own_module_and_pass_names_on() {
    check(
        DEF,
        "
--- tea/__init__.py
from tea import logging
from .pots import *
--- tea/logging.py
«module»def «log»log(): ...
--- tea/pots.py
try: import stove
except ImportError: raise RuntimeError()
from .logging import log as note
--- main.py
from tea import «module?»logging, note
import logging as standard
«log?»note(), standard.«outside?»log()",
    );
}

#[test]
fn sibling_classes_keep_their_attributes_apart() {
    check(
        REFS,
        r#"
--- a.py
class Base: pass
class Pan(Base):
    def f(self): self.«x? x»size = self.«x»size
class Pot(Base):
    def f(self): self.size = self.size
def g(lid: "«lid»Lid"): "Lid"
class «lid? lid»Lid: pass"#,
    );
}

#[test]
fn an_assignment_does_not_hide_a_declared_field_or_a_property() {
    check(
        DEF,
        "
--- a.py
class Base:
    «size»size: int
    @property
    def «lid»lid(self): ...
class Pot(Base):
    def f(self):
        self.size, self.lid = 1, 2
        return self.«size?»size, self.«lid?»lid",
    );
}

#[test]
fn a_decorator_is_called() {
    check(
        CALLERS,
        "\n--- a.py\ndef «x?»retry(f): pass\n@«x»retry\ndef a(): pass\n@«x»retry(1)\ndef b(): pass\nc = retry",
    );
}

#[test]
fn a_global_that_only_a_function_assigns_can_be_imported() {
    check(DEF, "\n--- a.py\ndef setup():\n    global CONF\n    «x»CONF = 1\n--- b.py\nfrom a import CONF\n«x?»CONF");
}

#[test]
fn a_library_may_hold_an_object_of_a_class_that_the_file_uses() {
    check(
        REFS,
        "
--- a.py
class Service:
    def «x? x»work(self): pass
--- b.py
import flask
from a import Service
app = flask.Flask('b')
app.__class__ = Service
app.«x~»work()
--- c.py
import flask
app = flask.Flask('c')
app.work()",
    );
}
