//! Members found through the type of an expression, and overloads.

use crate::{DEF, check};

/// Checks `body`, in which `«x?»boil` must be that of `Pot`.
#[track_caller]
fn check_boil(body: &str) {
    let classes = "struct Kettle { void boil(); };\nstruct Pot { void «x»boil(); Pot *next; Pot &self(); };";
    check(DEF, &format!("\n--- a.cpp\n{classes}\n{body}"));
}

#[test]
fn chains() {
    check_boil(
        "typedef Pot *Handle;
Pot *make();
auto deduced() { return make(); }
struct { Pot pot; } shelf;
void f(Pot pots[], Handle handle, void *raw, Pot *(*get)(int)) {
    pots[0].next->self().«x?»boil();
    (*handle).«x?»boil();
    ((Pot *)raw)->«x?»boil();
    static_cast<Pot *>(raw)->«x?»boil();
    dyn_cast<Pot>(raw)->«x?»boil();
    (raw ? nullptr : make() + 1)->«x?»boil();
    (new Pot)->«x?»boil();
    Pot{}.«x?»boil();
    if (raw) (get(1))->«x?»boil();
    deduced()->«x?»boil();
    shelf.pot.«x?»boil();
    auto find = [&] { return handle; };
    decltype(find()) found = find();
    found->«x?»boil();
}",
    );
}

#[test]
fn templates() {
    check_boil(
        "template <class T> struct Ref { T *operator->(); T &operator*(); };
template <class T, class Iterator = Ref<T>> struct Range { Iterator begin(); T &operator[](int); };
template <class T> struct List : Range<T *> { using Item = T; };
template <class T> struct Strip { using Type = Kettle; };
template <class T> struct Strip<T *> { using Type = T; };
template <class T> T &first(Range<T *> &range);
template <class T> T *get();
template <class... All> struct Last;
template <class T, class... Rest> struct Last<T, Rest...> : Last<Rest...> {};
template <class T> struct Last<Ref<T *>> { using Type = T; };
void f(Ref<Pot> ref, List<Pot> list, List<Pot>::Item item, Strip<Pot *>::Type stripped) {
    ref->«x?»boil();
    for (auto *pot : list) pot->«x?»boil();
    list[0]->«x?»boil();
    item.«x?»boil();
    stripped.«x?»boil();
    first(list).«x?»boil();
    get<Pot>()->«x?»boil();
    Last<int, Kettle, Ref<Pot *>>::Type().«x?»boil();
}",
    );
}

#[test]
fn the_standard_library() {
    check_boil(
        "void f(std::vector<std::unique_ptr<Pot>> all, std::map<Kettle, Pot> by_kettle, std::function<Pot *(int)> get) {
    for (auto &pot : all) pot->«x?»boil();
    all.back().get()->«x?»boil();
    by_kettle.find(1)->second.«x?»boil();
    for (auto &[kettle, pot] : by_kettle) pot.«x?»boil();
    std::make_shared<Pot>()->«x?»boil();
    get(1)->«x?»boil();
    all.«library?»boil();
}",
    );
}

#[test]
fn members_named_without_an_object() {
    check(
        DEF,
        "
--- a.c
struct other { int size, link; };
struct lid { int «width»size; };
struct pot { int «size»size; struct lid «lid»lid; int «link»link; };
struct pot pots[] = { { .«size?»size = 1, .«lid?»lid = { .«width?»size = 2 } }, [1] = { .lid.«width?»size = 3 } };
void f(struct pot *pot, int link) {
    struct lid local = { .«width?»size = 1 };
    use((struct pot){ .«size?»size = 1 });
    container_of(&link, struct pot, «link?»link)->«size?»size++;
    list_for_each_entry(pot, &link, «link?»link) {}
}",
    );
}

#[test]
fn overloads() {
    check(
        DEF,
        "
--- a.cpp
struct Ware {};
struct Pot : Ware { int «reads»size() const; int «writes»size(); };
struct Text { Text(const char *); };
void «none»put();
void «number doubt~»put(int, int = 0);
void «ware doubt~»put(Ware *);
void «text doubt~»put(Text);
void «copy»keep(const Pot &);
void «move»keep(Pot &&);
void f(Pot pot, const Pot &fixed) {
    «none?»put();
    «number?»put(1);
    «number?»put(unknown, 2);
    «ware?»put(&pot);
    «text?»put(\"tea\");
    «doubt?»put(unknown);
    «copy?»keep(pot);
    «move?»keep(std::move(pot));
    pot.«writes?»size();
    fixed.«reads?»size();
}",
    );
}

#[test]
fn an_unknown_object_gives_every_candidate() {
    check(
        DEF,
        "
--- a.cpp
struct Kettle { void «x~»boil(); };
struct Pot { void «x~»boil(); };
template <class T> void f(T thing) { thing.«x?»boil(); }",
    );
}
