//! Ids for work items: two words that can be said aloud and that follow from what the item is about.

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_64;

use super::context::RunContext;
use crate::profile::{FunctionId, LoopId, Name};

const ADJECTIVES: &str = "\
    amber ample azure bold brave brisk calm civic clever coral cosmic crisp dapper deep dusty eager \
    early fancy fluent frosty gentle giant glad golden grand happy hardy hazel humble icy ivory jolly \
    keen kind lively lofty loyal lucky lunar mellow merry mighty misty modest noble olive polar proud \
    quiet rapid rosy rustic sandy silver snowy solar steady sunny swift tidy upbeat velvet vivid witty";

const NOUNS: &str = "\
    acorn anchor apple aspen badger bamboo basil beacon beaver birch bison cactus camel canyon cedar cherry \
    clover cobra comet condor cricket daisy delta dingo dolphin dragon eagle falcon fern ferret finch fjord \
    forest fox garden gecko geyser ginger glacier goose harbor hawk heron hippo island jaguar jasmine kayak \
    kettle kiwi koala lagoon lantern lemon lemur lily lizard llama lotus magnet mango maple marble meadow \
    melon mole moose nutmeg oasis ocean orchid osprey otter owl oyster panda parrot peach pebble pelican \
    penguin pepper pigeon pine planet plum pony poppy puffin puma quartz rabbit raven reef river robin \
    rocket saddle salmon shark sparrow spruce squid summit swan thistle tiger toucan trout tulip tundra turtle \
    valley violet walnut walrus willow wolf wombat yak zebra almond bagel banjo barley bridge button candle";

/// What stays the same about a piece of work from one build to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Identity(u64);

impl Identity {
    pub(super) fn of(words: &str) -> Self {
        Self(xxh3_64(words.as_bytes()))
    }

    /// Compilers number parallel regions anew in each build, so those of one function count as one. A region without
    /// its function's name is known by its file and by the length of its hottest loop.
    pub(super) fn of_function(context: RunContext, id: FunctionId) -> Self {
        let (function, name) = (&context.report[id], Name::of(&context.report[id].name));
        if !name.family.is_empty() {
            return Self::of(&format!("{}\n{}", name.family, if name.is_region() { "regions" } else { "" }));
        }
        let coverage = |id: LoopId| context.row(id).coverage().unwrap_or(0.0);
        let hottest = function.loops.iter().max_by(|&&a, &&b| coverage(a).total_cmp(&coverage(b)));
        match hottest.and_then(|&id| context.report[id].place.as_ref()) {
            Some(place) => Self::of(&format!("{}\n{}", place.file_name(), place.last.saturating_sub(place.first))),
            None => Self::of(&function.key),
        }
    }

    /// The id of its item, unless another has taken that.
    pub(crate) fn name(self) -> String {
        format!("{}-{}", pick(ADJECTIVES, self.0), pick(NOUNS, self.0 >> 8))
    }
}

/// Hands out ids, none of them twice.
#[derive(Default)]
pub(super) struct Names(HashSet<String>);

impl Names {
    /// In the rare case that an id is taken, further words tell the two apart.
    pub(crate) fn give(&mut self, identity: Identity) -> String {
        let mut name = identity.name();
        while !self.0.insert(name.clone()) {
            name = format!("{name}-{}", pick(NOUNS, xxh3_64(name.as_bytes()) ^ (identity.0 >> 16)));
        }
        name
    }
}

fn pick(words: &'static str, hash: u64) -> &'static str {
    let words: Vec<&str> = words.split(' ').collect();
    words[(hash % words.len() as u64) as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_depends_on_the_identity_alone_and_is_never_given_twice() {
        let mut names = Names::default();
        let [other, first, second] = ["relax", "solve", "solve"].map(|words| names.give(Identity::of(words)));
        assert_eq!(first, Identity::of("solve").name());
        assert_eq!(first.split('-').count(), 2);
        assert!(first != other && second.starts_with(&format!("{first}-")));
    }
}
