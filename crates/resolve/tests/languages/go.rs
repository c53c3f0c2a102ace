use symtrail_cancel::Cancel;
use symtrail_resolve::{MemoryProject, ResolveTarget, Resolver};

use crate::{CALLERS, DEF, DERIVED, check};

#[test]
fn literals_embedding_and_switches() {
    check(
        DEF,
        r#"
--- a.go
package tea
type Lid struct{ «size»Size int }
type Cup struct{ «cup»Size int }
type Pot struct{ *«embedded»Lid; cups map[string][]Cup }
const «key»Size = "size"
func pair() (*Pot, error)
func f(any interface{}) {
    p, _ := pair()
    _, _ = p.«size?»Size, p.«embedded?»Lid
    for _, cup := range p.cups["a"] { _ = cup.«cup?»Size }
    _ = map[string][]Cup{«key?»Size: {{«cup?»Size: 1}}}
    for _, it := range []struct{ «anonymous»Size int }{{1}} { _ = it.«anonymous?»Size }
    switch it := any.(type) {
    case *Cup: _ = it.«cup?»Size
    case Lid: _ = it.«size?»Size
    }
}"#,
    );
}

#[test]
fn generics_and_iterators() {
    check(
        DEF,
        r#"
--- a.go
package tea
import "iter"
type Lid struct{ Size int }
type Cup struct{ «cup»Size int }
type Shelf[T any] struct{ first T }
func (s *Shelf[E]) All() iter.Seq[E]
func Map[A, B any](all []A, change func(A) B) []B
func f(s Shelf[Cup], lids []Lid) {
    for cup := range s.All() { _ = cup.«cup?»Size }
    _ = Map(lids, func(l Lid) Cup { return Cup{} })[0].«cup?»Size
    _ = append(make([]Cup, 0), s.first)[0].«cup?»Size
}"#,
    );
}

#[test]
fn a_manifest_may_have_comments_quotes_and_replacements() {
    check(
        DEF,
        r#"
--- go.mod
// The module.
module "example.com/app" // quoted
require (
    example.com/stove v1.0.0
    example.com/app/plugin v1.0.0
)
replace example.com/stove v1.0.0 => ./hob
--- hob/a.go
package cooker
func «light»Light() {}
--- plugin/a.go
package plugin
func Load() {}
--- main.go
package main
import ("example.com/stove"; "example.com/app/plugin")
func main() { cooker.«light?»Light(); plugin.«outside?»Load() }"#,
    );
}

const READERS: &str = "
--- a.go
package tea
import \"io\"
type «it?»Source interface { Read(into []byte) (int, error) }
type «it~ io~»Tap struct{}
func (t *Tap) Read(
    into []byte,
) (n int, err error) { return }
type «it~ io~»Hose struct{ *Tap }
type Book struct{}
func (b Book) Read(page int) (int, error) { return 0, nil }
var _ io.«io?»Reader";

#[test]
fn a_type_implements_an_interface_by_its_own_or_embedded_methods() {
    check(DERIVED, READERS);
}

#[test]
fn an_interface_of_the_library_can_be_asked_for_by_name() {
    let project = MemoryProject::from_iter(crate::read_fixture(READERS).0);
    let names = |written| {
        let rows = Resolver::new(&project, Cancel::NEVER).derived(ResolveTarget::Name(written)).occurrences;
        let mut names = Vec::from_iter(rows.into_iter().map(|row| row.name));
        names.sort();
        names
    };
    assert_eq!(names("io.Reader"), ["Hose", "Tap"]);
    assert_eq!(names("csv.Reader"), [""; 0]);
}

#[test]
fn a_copy_of_a_package_serves_only_the_code_beside_it() {
    check(
        DEF,
        r#"
--- go.mod
module example.com/app
--- testdata/src/fmt/fmt.go
package fmt
func «copy»Println() {}
--- testdata/src/a/a.go
package a
import "fmt"
func f() { fmt.«copy?»Println() }
--- main.go
package main
import "fmt"
func main() { fmt.«outside?»Println() }"#,
    );
}

#[test]
fn arithmetic_has_the_type_of_its_typed_operand() {
    check(
        DEF,
        "
--- a.go
package tea
type Size int
type Weight int
const KB Size = 1024
func (Size) «x»Human() {}
func (Weight) Human() {}
func f() { (2 * KB).«x?»Human(); (1<<KB | KB).«x?»Human() }",
    );
}

#[test]
fn a_call_with_type_arguments_is_a_call() {
    check(CALLERS, "\n--- a.go\npackage tea\nfunc «x?»Make[T any]() {}\nfunc f() { «x»Make[int](); _ = Make[string] }");
}
