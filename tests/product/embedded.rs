//! Code inside other files, and names that frameworks make.

use serde_json::json;

use crate::harness::{NOTHING, Scratch};

#[test]
fn the_scripts_of_components_are_code_and_their_markup_names_it() {
    let vue = "<template>\n  <!-- <script>pay</script> -->\n  <Row @click=\"pay\">It's {{ pay }}</Row>\n</template>\n\
               <script setup lang=\"ts\" generic=\"T extends A<B>\">\nimport Row from './Row.svelte'\nimport { total } from './sum'\n\
               function pay(): number { return total() }\n</script>\n";
    let svelte = "<script>\n  import { total } from './sum'\n  let count = total()\n</script>\n<b>{count}</b>\n";
    let p = Scratch::indexed(&[("Cart.vue", vue), ("Row.svelte", svelte), ("sum.ts", "export function total() {}\n")]);
    assert_eq!(p.places(&["outline", "Cart.vue"]), ["Cart.vue:8"]);
    assert_eq!(p.places(&["def", "Cart.vue:3:pay"]), ["Cart.vue:8"]);
    assert_eq!(p.places(&["refs", "Cart.vue:8:pay"]), ["Cart.vue:8", "Cart.vue:3", "Cart.vue:3"]);
    assert_eq!(p.places(&["def", "Cart.vue:3:Row"]), ["Row.svelte:1"]);
    assert_eq!(p.places(&["def", "Row.svelte:5:count"]), ["Row.svelte:3"]);
    assert_eq!(p.places(&["callers", "sum.ts:1:total"]), ["Cart.vue:8", "Row.svelte:3"]);
    assert_eq!(p.rows(&["status"])[0]["partly_parsed"], json!([]));
}

fn notebook(last_line: &str) -> String {
    let output = json!({"output_type": "display_data", "data": {"image/png": "iVBORw0", "text/plain": ["<Figure>"]}});
    let cells = json!([
        {"cell_type": "markdown", "source": "Rain, made \"smooth\""},
        {"cell_type": "code", "source": ["%matplotlib inline\n", "from util import smooth\n"], "outputs": [output]},
        {"cell_type": "code", "source": ["def plot(x):\n", last_line], "outputs": []},
    ]);
    serde_json::to_string_pretty(&json!({"cells": cells, "nbformat": 4})).unwrap()
}

#[test]
fn a_notebook_is_searched_shown_and_blamed_as_its_cells() {
    let p = Scratch::repository();
    p.commit_files("start", &[("util.py", "def smooth(x): ...\n"), ("rain.ipynb", &notebook("    pass"))]);
    p.commit_files("smooth it", &[("rain.ipynb", &notebook("    return smooth(x)"))]);
    p.write("OLD.IPYNB", r#"{"cells": [{"cell_type": "code", "source": "def legacy(): pass"}]}"#);
    p.write("torn.ipynb", "<<<<<<< ours\n{\"cells\": []}\n");
    p.run(&["index", "."]).ok();
    assert_eq!(p.run(&["grep", "-F", "\"smooth\""]).out, "rain.ipynb:2:# Rain, made \"smooth\"\n");
    assert_eq!(p.places(&["grep", "Figure"]), ["rain.ipynb:7"]);
    assert_eq!(p.places(&["grep", "cell_type|iVBOR"]), NOTHING);
    assert_eq!(p.places(&["grep", "ours"]), ["torn.ipynb:1"]);
    assert_eq!(p.places(&["callers", "util.py:1:smooth"]), ["rain.ipynb:10"]);
    assert_eq!(p.search("defs:plot lang:python"), ["rain.ipynb:9"]);
    assert_eq!(p.search("defs:legacy"), ["OLD.IPYNB:2"]);
    assert_eq!(p.rows(&["status"])[0]["partly_parsed"], json!([]));
    let blame = p.rows(&["blame", "rain.ipynb"]);
    assert_eq!([&blame[8]["subject"], &blame[9]["subject"]], ["start", "smooth it"]);
    assert_eq!(p.serve(&[]).settled().get("/raw/p/rain.ipynb").body, notebook("    return smooth(x)"));
}

#[test]
fn a_parameter_of_a_test_is_the_nearest_fixture() {
    let settings = "import pytest\nclass Book:\n    def close(self): ...\n@pytest.fixture(scope='module')\ndef ledger():\n    yield Book()\n";
    let test = "import pytest\ndef test_a(ledger):\n    ledger.close()\n@pytest.mark.parametrize('ledger', [1])\n\
                def test_b(ledger): ...\ndef helper(ledger): ...\n";
    let other = "import pytest\n@pytest.fixture\ndef ledger(ledger): ...\nclass Door:\n    def close(self): ...\n";
    let p = Scratch::indexed(&[("conftest.py", settings), ("a/test_a.py", test), ("b/conftest.py", other)]);
    assert_eq!(p.labelled(&["def", "a/test_a.py:2:ledger"]), ["conftest.py:5 scope"]);
    assert_eq!(p.labelled(&["def", "a/test_a.py:3:close"]), ["conftest.py:3 scope"]);
    let uses = ["conftest.py:5", "b/conftest.py:3", "a/test_a.py:2", "a/test_a.py:3"];
    let mut found = p.places(&["refs", "conftest.py:5:ledger"]);
    found.sort_by_key(|place| uses.iter().position(|it| it == place));
    assert_eq!(found, uses);
}

#[test]
fn accessors_lead_to_their_field_across_lombok_java_and_kotlin() {
    let p = Scratch::indexed(&[
        (
            "Pet.java",
            "@lombok.Builder\nclass Pet {\n  @Getter private City home;\n  private int age;\n  void go() { getHome(); }\n}\n",
        ),
        ("City.java", "class City {\n  City getHome() { return null; }\n  int getAge() { return 1; }\n}\n"),
        (
            "Vet.java",
            "class Vet {\n  void see(Pet pet, Tank tank) {\n    pet.getHome().getAge();\n    Pet.builder().age(1).build().go();\n    tank.setFull(true);\n  }\n}\n",
        ),
        ("Tank.kt", "class Tank {\n  var isFull = false\n}\nfun read(city: City) = city.age\n"),
    ]);
    for (target, expected) in [
        ("Vet.java:3:getHome", "Pet.java:3 scope"),
        ("Vet.java:3:getAge", "City.java:3 scope"),
        ("Vet.java:4:age", "Pet.java:4 scope"),
        ("Vet.java:4:go", "Pet.java:5 scope"),
        ("Vet.java:5:setFull", "Tank.kt:2 scope"),
        ("Tank.kt:4:age", "City.java:3 scope"),
    ] {
        assert_eq!(p.labelled(&["def", target]), [expected], "{target}");
    }
    assert_eq!(p.places(&["refs", "Pet.java:3:home"]), ["Pet.java:3", "Pet.java:5", "Vet.java:3"]);
    assert_eq!(p.places(&["refs", "City.java:3:getAge"]), ["City.java:3", "Tank.kt:4", "Vet.java:3"]);
    assert_eq!(p.places(&["refs", "Tank.kt:2:isFull"]), ["Tank.kt:2", "Vet.java:5"]);
}

#[test]
fn rails_associations_and_php_in_inc_files_have_definitions() {
    let p = Scratch::indexed(&[
        ("bell.rb", "class Bell < ApplicationRecord\n  has_many :ropes, dependent: :destroy\nend\nBell.new.ropes\n"),
        ("shop.inc", "<?php\n#include <rates>\nfunction rate() { return 1; }\n"),
        ("index.php", "<?php\nrate();\n"),
    ]);
    assert_eq!(p.places(&["def", "bell.rb:4:ropes"]), ["bell.rb:2"]);
    assert_eq!(p.places(&["def", "index.php:2:rate"]), ["shop.inc:3"]);
}
