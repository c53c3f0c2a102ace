//! `def` in Ruby, PHP, Lua and shell scripts.

use crate::{DEF, check};

#[test]
fn ruby_classes_are_reopened_and_mixed() {
    check(
        DEF,
        "
--- a.rb
module Tea
  module Warm; def «warm»warm; end; end
  module Hot; include Warm; end
  class Pot < ApplicationRecord
    has_many :«association»cups
    attr_accessor :«lid»lid
    def «new»initialize(«size»size:); @«variable»lid = Lid.new; end
    def self.«class»make = new(size: 1)
    def make; end
  end
  class Lid; def «lift»lift; end; end
end
class Other; def lift; end; def warm; end; LIMIT = 1; end
--- b.rb
class Tea::Pot
  include Tea::Hot
  «limit»LIMIT = 2
  def f; «warm?»warm; @«variable?»lid; «lid?»lid.«lift?»lift; self.«lid?»lid = «limit?»LIMIT; end
end
Tea::Pot.«new?»new(«size?»size: 1).«association?»cups
Tea::Pot.«class?»make.«warm?»warm",
    );
}

#[test]
fn a_ruby_method_of_an_unknown_object_is_a_guess() {
    check(
        DEF,
        "
--- a.rb
class Pot; def «guess~»boil; end; end
module Warm; def f(other); «guess?»boil; other.«guess?»boil; ''.«guess?»boil; «outside?»puts; end; end",
    );
}

#[test]
fn php_variables_namespaces_and_traits() {
    check(
        DEF,
        r"
--- a.php
<?php namespace Tea\Set;
trait Warm { function «warm»warm(): static {} }
class «pot»Pot { use Warm; function «new»__construct(public Lid $«lid»lid) {} }
class Lid { function «lift»lift() {} }
function «brew»brew() {}
--- b.php
<?php $«global»rate = 1; define('«constant»MAX', 2); function «plain»steep() {}
class Other { function lift() {} function warm() {} }
--- c.php
<?php namespace App;
use Tea\Set; use function Tea\Set\brew;
class Urn extends Set\«pot?»Pot { function __construct() { parent::«new?»__construct(); } }
function f($«parameter»any, Set\Pot $pot) {
    global $rate;
    $pot->«warm?»warm()->«lid?»lid->«lift?»lift(«brew?»brew(), «plain?»steep(), «constant?»MAX, $«global?»rate);
    if ($any instanceof Set\Lid) $any->«lift?»lift();
    fn() => $«parameter?»any; function () use ($any) { $«parameter?»any; }; function () { $«none?»any; };
}",
    );
}

#[test]
fn lua_tables_are_classes() {
    check(
        DEF,
        "
--- pot.lua
local Pot = { «size»size = 1 }
function Pot.new() return setmetatable({}, Pot) end
function Pot:«boil»boil() return self.«size?»size end
function «global»steep() end
return Pot
--- urn.lua
local Pot = require 'pot'
local Urn = setmetatable({}, { __index = Pot })
function Urn:«pour»pour() self:«boil?»boil() end
local Cup = class()
function Cup:«cup»boil() self:«cup?»boil() end
local function steep2() Pot.new():«boil?»boil(); Urn:«pour?»pour(); «global?»steep(); table.«outside?»boil() end",
    );
}

#[test]
fn a_shell_function_may_come_from_a_file_that_is_not_followed() {
    check(
        DEF,
        r#"
--- lib.sh
«guess~»steep() { :; }
--- main.sh
. "$LIBRARY"
«size»size=1
f() { size=2; «guess?»steep "${«size?»size}" $((«size?»size + 1)); }"#,
    );
}
