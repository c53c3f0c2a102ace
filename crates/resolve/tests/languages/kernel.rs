//! Kconfig, Kbuild, device trees and the choice of an architecture.

use symtrail_cancel::Cancel;
use symtrail_resolve::{MemoryProject, Project, QuestionSettings, ResolveTarget, Resolver, Uses};

use crate::{DEF, REFS, check, read_fixture};

#[test]
fn an_option_leads_to_its_entry() {
    check(
        DEF,
        "
--- Kconfig
source \"«source?»kitchen/Kconfig\"
config «wide»64BIT
\tbool
--- kitchen/kitchen/Kconfig
--- kitchen/Kconfig
«source»menuconfig «pot module stage make saved»POT
\ttristate \"A POT\" if «wide?»64BIT
\thelp
\t  config GHOST
\t  is only prose.

config LID
\tdepends on «pot?»POT
--- kitchen/pot.c
#if defined(«module?»CONFIG_POT_MODULE) || CONFIG_IS_ENABLED(«stage?»POT)
int n = «ghost?»CONFIG_GHOST;
#endif
--- kitchen/Makefile
obj-$(«make?»CONFIG_POT) += «object?»pot.o «whole?»all.o
«whole»all-y := pot.o
--- configs/a_defconfig
# «saved?»CONFIG_POT is not set
"
        .replace("#if defined", "«object»#if defined")
        .as_str(),
    );
}

#[test]
fn an_entry_lists_what_selects_builds_tests_and_sets_it() {
    let fixture = "
--- Kconfig
config «pot? pot»POT
\tbool \"POT\" # POT
\thelp
\t  Say Y to have a POT.
config LID
\tselect «pot set»POT
\tdefault !«pot»POT && POT_SIZE
--- Makefile
obj-$(«pot»CONFIG_POT) += a.o # CONFIG_POT
--- a.c
#ifdef «pot»CONFIG_POT
int POT, CONFIG_POT_SIZE, MY_CONFIG_POT = IS_ENABLED(«pot»CONFIG_POT);
#endif /* CONFIG_POT */
--- configs/a_defconfig
«pot set»CONFIG_POT=y
--- configs/b_defconfig
# «pot set»CONFIG_POT is not set
--- README
Turn on «pot~»CONFIG_POT.
";
    check(REFS, fixture);
    check(|resolver, target| resolver.uses(target, Uses::Writes, None), &fixture.replace("pot?", "set?"));
}

const BOARD: &str = "
--- include/bindings/clock.h
#define «clock»CLOCK_BUS 3
--- dts/soc.dtsi
#include <bindings/clock.h>
/ {
\t#address-cells = <1>;
\t«bus»bus0: bus@100 {
\t\tcompatible = \"acme,new-bus\", \"«device?»acme,bus\";
\t\tclocks = <&«from_board?»crystal «clock?»CLOCK_BUS>;
\t};
};
--- dts/other.dtsi
/ { bus0: bus { label = \"acme,bus\"; }; crystal: clock {}; };
--- dts/board.dts
/include/ \"«include?»soc.dtsi\"
/ { «from_board»crystal: clock {}; };
&«bus?»bus0 { status = \"okay\"; };
--- drivers/bus.c
static const struct of_device_id ids[] = { { .compatible = \"«device»acme,bus\" }, { .compatible = \"acme,bus2\" } };
int old(void *node) { return of_device_is_compatible(node, \"acme,bus\"); /* \"acme,bus\" */ }
--- bindings/bus.yaml
description: é acme,bus
properties:
  compatible:
    oneOf:
      - const: '«device»acme,bus'
allOf:
  - if: { properties: { compatible: { contains: { const: \"acme,bus\" } } } }
examples:
  - |
    bus { compatible = \"acme,bus\"; };
";

#[test]
fn a_device_tree_leads_to_labels_macros_drivers_and_bindings() {
    check(DEF, &BOARD.replace("#include <b", "«include»#include <b"));
    let project = MemoryProject::from_iter(read_fixture(BOARD).0);
    let rows = Resolver::new(&project, Cancel::NEVER).refs(ResolveTarget::Name("acme,bus")).occurrences;
    let shown =
        rows.iter().map(|row| format!("{} {}", String::from_utf8_lossy(&project.path(row.file)), row.role.word()));
    assert_eq!(
        Vec::from_iter(shown),
        [
            "drivers/bus.c definition",
            "bindings/bus.yaml definition",
            "drivers/bus.c reference",
            "dts/soc.dtsi reference",
            "bindings/bus.yaml reference",
            "bindings/bus.yaml reference"
        ]
    );
}

#[test]
fn labels_and_macros_list_the_trees_that_use_them() {
    let marked = BOARD
        .replace("?»", "»")
        .replace("«bus»bus0:", "«bus? bus»bus0:")
        .replace("«clock»CLOCK_BUS 3", "«clock? clock»CLOCK_BUS 3");
    check(REFS, &marked);
}

#[test]
fn a_macro_from_a_header_that_is_not_indexed_under_that_path_is_guessed() {
    let fixture = "
--- include/keys.h
#define «a~»KEY_4 5
--- include/input.h
#include \"link-to-keys.h\"
--- board.dts
#include \"include/input.h\"
/ { code = <«a?»KEY_4>; };
";
    check(DEF, fixture);
}

#[test]
fn a_driver_may_name_its_device_by_a_macro() {
    check(
        DEF,
        "
--- drivers/uart.c
#define DT_DRV_COMPAT «device»acme_uart_v2
--- dts/bindings/uart.yaml
compatible: \"«device»acme,uart-v2\"
--- app.overlay
&uart { compatible = \"«device?»acme,uart-v2\"; };
",
    );
}

#[test]
fn the_architecture_decides_which_definition_is_first() {
    let (files, marks) = read_fixture(
        "
--- arch/arm64/include/asm/io.h
#define read_port(p) 1
--- arch/x86/include/asm/io.h
#define read_port(p) 2
--- arch/riscv/include/asm/io.h
#define read_port(p) 3
--- core.c
#include <asm/io.h>
int f(void) { return «»read_port(1); }
--- arch/riscv/own.c
#include <asm/io.h>
int f(void) { return «»read_port(1); }
",
    );
    let project = MemoryProject::from_iter(files);
    let first = |target, architecture: &str, ported_file: Option<&str>| {
        let settings = QuestionSettings {
            architecture: Some(architecture.into()),
            ported_file: ported_file.map(Into::into),
            ..Default::default()
        };
        let answer = Resolver::new(&project, Cancel::NEVER).with_settings(settings).def(target);
        String::from_utf8_lossy(&project.path(answer.occurrences[0].file)).split('/').nth(1).unwrap().to_owned()
    };
    let [portable, own] = [0, 1].map(|at| ResolveTarget::Position { file: marks[at].file, offset: marks[at].offset });
    assert_eq!([first(portable, "x86_64", None), first(portable, "aarch64", None)], ["x86", "arm64"]);
    assert_eq!([first(own, "arm64", None), first(own, "arm64", Some("arch/riscv/own.c"))], ["riscv", "arm64"]);
    assert_eq!(first(ResolveTarget::Name("read_port"), "riscv64", None), "riscv");
}
