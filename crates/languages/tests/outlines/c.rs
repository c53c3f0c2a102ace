use symtrail_lang::Language;
use symtrail_languages::LANGUAGES;
use symtrail_outline::{Kind, MacroRow};

use crate::{check, read};

#[test]
fn declarators() {
    check(
        "a.c",
        "int cups, *jugs[2] = { 0, 0 }; //> variable cups: int, variable jugs: int
extern const char *label; //> declared variable label: const char
struct pot *fill(struct pot *, int); //> declared function fill: struct pot
static void (*on_boil)(int); //> variable on_boil: void
void (*handler_for(int signal))(int) { return 0; } //> function handler_for: void
int (weigh)(void); //> declared function weigh: int
typedef size_t (*measure)(void), count; //> type measure: size_t, type count: size_t
struct class *class, *new; //> variable class: struct class, variable new: struct class",
    );
}

#[test]
fn structs_and_enums() {
    check(
        "a.c",
        "struct lid; //> declared struct lid
typedef struct { //> struct Pot
    unsigned full : 1, : 3, hot : 1; //> field Pot.full: unsigned, field Pot.hot: unsigned
    union { int litres; }; //> union Pot., field Pot.litres: int
    struct spout { int width; } spout; //> struct spout, field spout.width: int, field Pot.spout: spout
    group(sizes, int height; int depth;); //> field Pot.height: int, field Pot.depth: int
} __packed Pot; //> type Pot: struct
enum heat { LOW, HIGH = (1, 2), ROWS(x) LAST }; //> enum heat, enumerator heat.LOW, enumerator heat.HIGH, enumerator heat.LAST",
    );
}

#[test]
fn macros_round_declarations() {
    check(
        "a.c",
        "ANNOUNCE(kettle)
start_up(early)
static int __init __printf(1, 2) warm(const char *text, ...) __acquires(lock) {} //> function warm: int
__u32 level __read_mostly; //> variable level: __u32
char __user *buffer __aligned(8); //> variable buffer: char
EXPORTED RESULT CALLBACK pour(void); //> declared function pour: CALLBACK
UNKNOWN_BLOCK(x) { int hidden; }
int shown; //> variable shown: int",
    );
}

#[test]
fn old_style_definitions() {
    check(
        "a.c",
        "stir(times, spoon) //> function stir
    int times;
    char *spoon;
{ int local; }
int next; //> variable next: int",
    );
}

#[test]
fn every_arm_of_a_conditional() {
    check(
        "a.c",
        "#include <sys/pot.h> //> SystemFile sys/pot.h
#ifdef WIDE
# define SIZE 8 //> macro SIZE
long brew(long cups) { //> function brew: long
#else
# define SIZE(x) /* { */ \\ //> macro SIZE
    4
int brew(int cups) { //> function brew: int
#endif
}
#if SLOW
int wait(int ticks) //> function wait: int
#else
int wait(void) //> function wait: int
#endif
{}
#if 0
it's not { code
#endif
int after; //> variable after: int",
    );
}

#[test]
fn literals_hide_their_contents() {
    check(
        "a.cpp",
        "long big = 1'000'000; //> variable big: long
void f() { g(1'0, '}', \"}\\\"\", R\"-(})\")-\"); /* } */ } //> function f: void
auto text = u8R\"(\"; int no;)\"; //> variable text: auto
// a comment that goes on \\
int no;
int yes; //> variable yes: int",
    );
}

#[test]
fn classes() {
    check(
        "a.cpp",
        "namespace home::kitchen { //> namespace home, namespace home.kitchen
class HOME_API Pot final : public Ware<Pot, 2>, virtual Hot { //> class home.kitchen.Pot < Ware<Pot, 2> Hot
    META_OBJECT
public slots:
    explicit Pot(int size) : size{size}, lid(1) {} //> method home.kitchen.Pot.Pot
    ~Pot() = default; //> method home.kitchen.Pot.~Pot
    virtual void boil() const noexcept = 0; //> declared method home.kitchen.Pot.boil: void
    Tea &operator [] (int); //> declared method home.kitchen.Pot.operator[]: Tea
    operator bool() const; //> declared method home.kitchen.Pot.operator bool
    auto top() -> Lid * override; //> declared method home.kitchen.Pot.top: Lid *
    friend class Cook;
    static int made; //> declared field home.kitchen.Pot.made: int
    int size GUARDED_BY(lock) = pick<1, 2>(); //> field home.kitchen.Pot.size: int
};
}
using namespace home; //> Everything home
int kitchen::Pot::made; //> field kitchen.Pot.made: int
void home::tidy() {} //> function home.tidy: void
Flag<bool> verbose(\"v\", false); //> variable verbose: Flag<bool>
Pot spare{1}; //> variable spare: Pot",
    );
}

#[test]
fn templates_and_aliases() {
    check(
        "a.cpp",
        "template <class T, bool = (1 > 2)> struct Box; //> declared struct Box
template <class T> struct Box<T *> {}; //> struct Box
template <int N, class = enable_if_t<N < 3>> void few(); //> declared function few: void
template <class T> requires Small<T> T Box<T>::Inner::get() {} //> method Box.Inner.get: T
template <class T> concept Small = requires { T(); }; //> interface Small
template class Box<int>;
using Tin = Box<int>; //> type Tin: Box<int> < Box
using std::swap; //> declared alias swap: std::swap
namespace fs = std::filesystem; //> alias fs: std::filesystem
extern \"C\" { int plain(); } //> declared function plain: int
enum class Heat : char { Low }; //> enum Heat, enumerator Heat.Low",
    );
}

#[test]
fn cpp_behind_a_guard_in_a_c_header() {
    check(
        "a.h",
        "#ifdef __cplusplus
namespace home { //> namespace home
class Pot; //> declared class home.Pot
}
#endif",
    );
}

#[test]
fn cuda_and_objective_c() {
    check("a.cu", "__global__ void __launch_bounds__(64) stir(float *pot) {} //> function stir: void");
    check(
        "a.m",
        "@class Cup;
@interface Pot : Ware <Hot> { int size; } //> class Pot < Ware Hot, field Pot.size: int
@property (copy) Lid *lid; //> field Pot.lid: Lid
- (void)pour:(Cup *)cup times:(int)times; //> declared method Pot.pour: void
@end
@implementation Pot (Care) //> declared extension Pot
+ (id)clean { return nil; } //> method Pot.clean: id
@end
int after; //> variable after: int",
    );
}

#[test]
fn names_made_by_macros() {
    check(
        "a.cpp",
        "static DEFINE_PER_CPU(struct pot, pots[2]); //> variable pots: struct pot
SYSCALL_DEFINE1(brew, int, cups) { int local; } //> function sys_brew
TEST_F(PotTest, Boils) {} //> method PotTest.Boils
TEST(only, a_row)
LIST_HEAD(tag, pot) shelf; //> variable shelf: LIST_HEAD(tag, pot)
_LIBCPP_BEGIN_NAMESPACE_STD //> namespace std
class jar {}; //> class std.jar
_LIBCPP_END_NAMESPACE_STD",
    );
}

#[test]
fn users_extend_the_macro_table() {
    let mut macros = LANGUAGES.macro_table();
    let (pattern, name) = ("command_*".to_owned(), "do_$2".to_owned());
    macros.extend([MacroRow { pattern, name, kind: Kind::Function, type_argument: None, declaration: false }]);
    let outline = LANGUAGES.outline(Language::C, b"a.c", "command_of(3, quit) {}", &macros);
    assert_eq!(outline.definitions().map(|symbol| (symbol.name, symbol.column)).collect::<Vec<_>>(), [("do_quit", 15)]);
}

#[test]
fn extents_and_signatures() {
    let text = "struct Pot {\n  template <class T> int fill(T with) const { return 1; }\n};";
    let (_, outline) = read("a.cpp", text);
    let fill = outline.enclosing_function(text.find("return").unwrap() as u32).unwrap();
    assert_eq!((fill.line, fill.column), (2, 26));
    assert_eq!(fill.signature.of(text), "template <class T> int fill(T with) const");
    assert!(fill.extent.of(text).ends_with("1; }"));
    assert!(outline.enclosing_function(0).is_none());
}

#[test]
fn macros_in_the_head_of_a_class() {
    check(
        "a.cpp",
        "class Net_API Socket { int port; }; //> class Socket, field Socket.port: int
class Net_API DNS {}; //> class DNS
class dll_export Jar {}; //> class Jar
ALIGNED16(class) Point { int x; }; //> class Point, field Point.x: int
static const RGB RED(255, 0, 0); //> variable RED: const RGB
typedef struct Tag { //> struct Tag
} packed_to(2) Tag; //> type Tag: Tag",
    );
}

#[test]
fn a_prototype_is_not_a_call_of_the_macro_in_another_arm() {
    check(
        "a.c",
        "#ifdef CHECKED
#define lock(it) lock_checked(it, 0) //> macro lock
#else
extern void lock(int it); //> declared function lock: void
#endif",
    );
}

#[test]
fn an_arm_with_no_else_may_open_a_brace_that_another_closes() {
    let body = "#if A\n#else\nif (a) {\n#endif\n#if A\nif (b) {\n#endif\n#if A\n}\n#else\n}\n#endif\n";
    let (_, outline) = read("a.cpp", &format!("class Pot {{\n void boil() {{\n{body} }}\n int size;\n}};"));
    assert!(!outline.is_partial());
    assert_eq!(Vec::from_iter(outline.definitions().map(|symbol| symbol.name)), ["Pot", "boil", "size"]);
}
