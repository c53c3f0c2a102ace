//! The shortest chains of calls.

use std::collections::VecDeque;
use std::time::Duration;

use proptest::prelude::*;
use symtrail_cancel::Cancel;
use symtrail_resolve::{CallChains, MemoryProject, QuestionSettings, ResolveTarget, Resolver};

fn search(text: &str, from: &str, to: &str, is_direct: bool, depth: Option<usize>, cancel: Cancel) -> CallChains {
    let project = MemoryProject::from_iter([("a.c", text)]);
    let resolver = Resolver::new(&project, cancel).with_settings(QuestionSettings { depth, ..Default::default() });
    resolver.paths(ResolveTarget::Name(from), ResolveTarget::Name(to), is_direct)
}

fn chains(text: &str, from: &str, to: &str, is_direct: bool, depth: Option<usize>) -> Vec<String> {
    let found = search(text, from, to, is_direct, depth, Cancel::NEVER).chains.into_iter().map(|chain| {
        let calls = chain
            .calls
            .iter()
            .map(|it| format!(" {}{}", it.via.as_ref().map_or(String::new(), |via| format!("[{via}]")), it.name));
        calls.fold(chain.functions[0].name.clone(), |all, call| all + &call)
    });
    found.collect()
}

const KITCHEN: &str = "
struct ops { void (*boil)(void); };
void heat(void) {}
void boil(void) { heat(); }
struct ops pot = { .boil = boil };
void slow(int n) { if (n) slow(n - 1); }
void slower(void) { boil(); }
void long_way(void) { slower(); }
void cook(struct ops *ops) { slow(1); long_way(); ops->boil(); }
";

#[test]
fn the_shortest_chain_may_pass_through_a_field() {
    assert_eq!(chains(KITCHEN, "cook", "heat", false, None), ["cook [ops::boil]boil heat"]);
    assert_eq!(chains(KITCHEN, "cook", "heat", true, None), ["cook long_way slower boil heat"]);
    assert_eq!(chains(KITCHEN, "cook", "heat", true, Some(3)), [""; 0]);
    assert_eq!(chains(KITCHEN, "slow", "slow", false, None), ["slow slow"]);
    assert_eq!(chains(KITCHEN, "slow", "heat", false, None), [""; 0]);
}

#[test]
fn a_search_that_is_stopped_says_how_far_it_came() {
    let stopped = search(KITCHEN, "cook", "heat", false, None, Cancel::NEVER.with_time_limit(Duration::ZERO));
    assert!(stopped.chains.is_empty() && stopped.remarks.is_cut_short);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: proptest::test_runner::RngSeed::Fixed(18), failure_persistence: None, ..Default::default() })]

    /// Each edge is a direct call, or one through a field that holds only its callee.
    #[test]
    fn a_chain_is_as_short_as_a_plain_search_finds(edges in prop::collection::vec((0..9usize, 0..9usize, any::<bool>()), 0..20)) {
        let mut text = String::from_iter((0..9).map(|n| format!("void f{n}(void);\n")));
        text += &format!("struct t {{ {} }};\n", String::from_iter((0..9).map(|n| format!("void (*to{n})(void); "))));
        text += &format!("struct t table = {{ {} }};\n", String::from_iter((0..9).map(|n| format!("f{n}, "))));
        for caller in 0..9 {
            let calls = edges.iter().filter(|edge| edge.0 == caller);
            let body = String::from_iter(calls.map(|(_, to, is_direct)| if *is_direct { format!("f{to}(); ") } else { format!("table.to{to}(); ") }));
            text += &format!("void f{caller}(void) {{ {body}}}\n");
        }
        let (mut distances, mut pending) = ([None; 9], VecDeque::from([(0, 0)]));
        while let Some((caller, distance)) = pending.pop_front() {
            for &(_, callee, _) in edges.iter().filter(|edge| edge.0 == caller) {
                if distances[callee].is_none() {
                    distances[callee] = Some(distance + 1);
                    pending.push_back((callee, distance + 1));
                }
            }
        }
        let found = search(&text, "f0", "f8", false, None, Cancel::NEVER).chains;
        prop_assert_eq!(found.first().map(|chain| chain.calls.len()), distances[8]);
        for chain in found {
            let numbers = Vec::from_iter(chain.functions.iter().map(|it| it.name[1..].parse::<usize>().unwrap()));
            prop_assert_eq!((numbers[0], numbers.last(), Some(chain.calls.len())), (0, Some(&8), distances[8]));
            for (pair, call) in numbers.windows(2).zip(&chain.calls) {
                prop_assert!(edges.contains(&(pair[0], pair[1], call.via.is_none())));
            }
        }
    }
}
