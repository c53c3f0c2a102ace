//! `def` in the dynamically typed languages, and in build files.

use crate::{DEF, check};

#[test]
fn python_imports() {
    check(
        DEF,
        "
--- src/tea/__init__.py
from .pot import *
--- src/tea/pot.py
«file»class «pot»Pot: pass
def «brew»brew(«size»size): pass
def join(): pass
--- main.py
import os.path
import tea.pot
import tea.pot as p
from tea.«file?»pot import «brew?»brew as make
tea.«pot?»Pot, tea.«file?»pot.«brew?»brew, p.«pot?»Pot
«brew?»make(«size?»size=1), os.path.«outside?»join",
    );
}

#[test]
fn python_scopes() {
    check(
        DEF,
        "
--- a.py
«global»x = 1
class A:
    «field»x = 2
    def f(self, n=«field?»x):
        return «global?»x, [«item?»x for «item»x in n]
    def g(self):
        «local»x = 1
        «local?»x = 2
        return lambda: «local?»x
def h():
    global x
    «global?»x = 3",
    );
}

#[test]
fn python_receivers() {
    check(
        DEF,
        "
--- a.py
class Lid:
    def «lift any~»lift(self): pass
class Top:
    def «any~»lift(self): pass
class Base:
    def «base»boil(self): pass
class Left(Base): pass
class Right(Base):
    def «right»boil(self): super().«base?»boil()
class Pot(Left, Right):
    def __init__(self, spare: 'Optional[Lid]', other):
        self.lid = None
        self.lid = Lid()
        self.«right?»boil(), self.lid.«lift?»lift(), spare.«lift?»lift(), other.«any?»lift()",
    );
}

#[test]
fn a_property_is_one_thing() {
    check(
        DEF,
        "
--- a.py
class Pot:
    @property
    def «size»size(self): return self.«size?»size
    @size.setter
    def «size»size(self, n): pass",
    );
}

#[test]
fn javascript() {
    check(
        DEF,
        "
--- pot.js
function «pot»Pot() {}
Pot.prototype.«boil»boil = function () { this.«pour?»pour(); };
Pot.prototype.«pour»pour = function () {};
module.exports = Pot;
--- tools.js
exports.«stir»stir = function () {};
--- main.js
const Kettle = require('./pot'), { stir } = require('./tools'), tools = require('./tools');
new «pot?»Kettle().«boil?»boil(«stir?»stir, tools.«stir?»stir);
function f() { «var?»a; { var «var»a; let «let»b; «let?»b; } «inner?»g(); function «inner»g() {} }",
    );
}

#[test]
fn ruby() {
    check(
        DEF,
        "
--- lib/tea/pan.rb
«file»module Tea
  «limit»LIMIT = 1
  module Warm; def «warm»warm; end; end
  class Pan; def «safe»heat; end; def «bang»heat!; end; end
end
--- lib/tea/pot.rb
require 'tea/«file?»pan'
module Tea
  class Pot < Pan
    include Warm
    def initialize; @«pan»pan = Tea::Pan.new; end
    def boil(«n»n)
      [1].each { «n?»n = «limit?»LIMIT }
      «warm?»warm
      @«pan?»pan.«bang?»heat!
      «safe?»heat
    end
  end
end",
    );
}

#[test]
fn php() {
    check(
        DEF,
        r"
--- Pan.php
<?php namespace Tea\Set;
class «pan»Pan { public Pan $«field»next; function «method»next(): static {} const «max»MAX = 1; }
--- Pot.php
<?php namespace App;
use Tea\Set\Pan as Base;
class Pot extends «pan?»Base {
    function next($«variable»next) {
        parent::«method?»next()->«field?»next->«method?»next($«variable?»next, self::«max?»MAX);
        $pan = new \Tea\Set\«pan?»Pan();
        $pan->«field?»next = $this->«field?»next;
    }
}",
    );
}

#[test]
fn lua() {
    check(
        DEF,
        "
--- lua/tea/pot.lua
«file»local M = {}
function M.«boil»boil() end
function M:pour() self.«boil?»boil() end
return M
--- main.lua
local pot = require 'tea.«file?»pot'
local function f(«a»x) local «b»x = «a?»x; pot.«boil?»boil(«b?»x) end",
    );
}

#[test]
fn shell() {
    check(
        DEF,
        r#"
--- lib.sh
«file»«steep»steep() { :; }
«size»SIZE=1
--- main.sh
. "$(dirname "$0")/«file?»lib.sh"
f() { local «local»steep; «steep?»steep $«local?»steep $«size?»SIZE; }"#,
    );
}

#[test]
fn includes_in_build_files() {
    check(
        DEF,
        "
--- cmake/Tools.cmake
«tools»
--- scripts/rules.mk
«rules»
--- CMakeLists.txt
include(«tools?»Tools)
--- Makefile
include $(ROOT)/scripts/«rules?»rules.mk",
    );
}
