//! Which module of a crate uses which, read from its source. Test code does not count.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// `["book", "notes"]`. That of the crate's root is empty.
pub(crate) type Path = Vec<String>;

const DEFINING_WORDS: [&str; 7] = ["struct", "enum", "trait", "type", "fn", "const", "static"];

#[derive(Default)]
struct Module {
    /// Every path in it, as written.
    paths: Vec<Path>,
    /// What its `use` declarations bring in, each by its name there or by `*`.
    imports: Vec<(String, Path)>,
    definitions: BTreeSet<String>,
}

struct Crate<'a> {
    read: &'a dyn Fn(&str) -> Option<String>,
    modules: BTreeMap<Path, Module>,
}

/// Each module with one that it uses, also through a re-export. `read` gives a file's text by its path from `src`.
pub(crate) fn uses(read: &dyn Fn(&str) -> Option<String>) -> BTreeSet<(Path, Path)> {
    let mut all = Crate { read, modules: BTreeMap::new() };
    all.add_file(&[]);
    let mut uses = BTreeSet::new();
    for (user, module) in &all.modules {
        uses.extend(module.paths.iter().flat_map(|path| all.follow(user, path)).map(|used| (user.clone(), used)));
    }
    uses
}

impl Crate<'_> {
    fn add_file(&mut self, module: &[String]) {
        let stem = if module.is_empty() { "lib".to_owned() } else { module.join("/") };
        let text = (self.read)(&format!("{stem}.rs")).or_else(|| (self.read)(&format!("{stem}/mod.rs")));
        self.add_code(module, text.unwrap_or_else(|| panic!("{stem} has no file")).parse().unwrap());
    }

    fn add_code(&mut self, module: &[String], code: TokenStream) {
        let tokens = Vec::from_iter(code);
        let mut rest = tokens.as_slice();
        self.module(module);
        while let [token, after @ ..] = rest {
            rest = match (token, after) {
                (_, [TokenTree::Group(attribute), item @ ..]) if is(token, "#") && is_for_tests(attribute.stream()) => {
                    after_item(item)
                }
                (_, [TokenTree::Ident(name), body, after @ ..]) if is(token, "mod") => {
                    let child = [module, &[name.to_string()]].concat();
                    match body {
                        TokenTree::Group(body) => self.add_code(&child, body.stream()),
                        _ => self.add_file(&child),
                    }
                    after
                }
                (_, [next, ..]) if is(token, "use") && !is(next, "<") => {
                    let end = after.iter().position(|token| is(token, ";")).unwrap();
                    self.module(module).import(Path::new(), &after[..end]);
                    &after[end..]
                }
                (TokenTree::Ident(word), [TokenTree::Ident(name), ..])
                    if DEFINING_WORDS.iter().any(|it| word == it) =>
                {
                    self.module(module).definitions.insert(name.to_string());
                    after
                }
                (TokenTree::Ident(_), _) => {
                    let (path, after) = split_path(rest);
                    self.module(module).paths.extend(Some(path).filter(|path| path.len() > 1));
                    after
                }
                (TokenTree::Group(group), _) => {
                    self.add_code(module, group.stream());
                    after
                }
                _ => after,
            };
        }
    }

    fn module(&mut self, path: &[String]) -> &mut Module {
        self.modules.entry(path.to_vec()).or_default()
    }

    /// Follows a path from a module, to each module that hands on what it names and to the one that defines that.
    fn follow(&self, from: &[String], path: &[String]) -> Vec<Path> {
        let [name, rest @ ..] = path else { return vec![from.to_vec()] };
        match name.as_str() {
            "crate" => self.follow(&[], rest),
            "self" => self.follow(from, rest),
            "super" => self.follow(&from[..from.len() - 1], rest),
            _ if let Some(child) = self.child(from, name) => self.follow(&child, rest),
            _ => [vec![from.to_vec()], self.follow_import(from, name, rest)].concat(),
        }
    }

    fn follow_import(&self, from: &[String], name: &str, rest: &[String]) -> Vec<Path> {
        let imports = || self.modules[from].imports.iter();
        // In `use glob::glob`, the first is another crate.
        if let Some((_, source)) = imports().find(|(known, source)| known == name && source[0] != name) {
            return self.follow(from, &[source, rest].concat());
        }
        let children = imports().filter(|(known, _)| known == "*");
        let children = children.filter_map(|(_, source)| self.child(from, source.last()?));
        children.filter(|child| self.modules[child].definitions.contains(name)).collect()
    }

    fn child(&self, parent: &[String], name: &str) -> Option<Path> {
        Some([parent, &[name.to_owned()]].concat()).filter(|child| self.modules.contains_key(child))
    }
}

impl Module {
    /// `tree` is what follows `use`, or one entry of its braces.
    fn import(&mut self, start: Path, tree: &[TokenTree]) {
        let (more, after) = split_path(tree);
        let path: Path = [start, more].concat();
        let name = match after {
            [.., TokenTree::Group(entries)] => {
                let entries = Vec::from_iter(entries.stream());
                let entries = entries.split(|token| is(token, ",")).filter(|entry| !entry.is_empty());
                return entries.for_each(|entry| self.import(path.clone(), entry));
            }
            [.., star_or_alias] => star_or_alias.to_string(),
            [] => path.iter().rfind(|name| *name != "self").unwrap().clone(),
        };
        self.paths.push(path.clone());
        self.imports.push((name, path));
    }
}

fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(name) => name == text,
        TokenTree::Punct(sign) => text.starts_with(sign.as_char()),
        _ => false,
    }
}

/// The path that `tokens` start with, and what follows it.
fn split_path(tokens: &[TokenTree]) -> (Path, &[TokenTree]) {
    match tokens {
        [TokenTree::Ident(name), a, b, rest @ ..] if is(a, ":") && is(b, ":") => {
            let (path, after) = split_path(rest);
            ([vec![name.to_string()], path].concat(), after)
        }
        [TokenTree::Ident(name), after @ ..] => (vec![name.to_string()], after),
        _ => (Path::new(), tokens),
    }
}

fn is_for_tests(attribute: TokenStream) -> bool {
    let words = attribute.to_string().replace(' ', "");
    ["test", "cfg(test)"].contains(&words.as_str()) || words.starts_with("cfg(all(test,")
}

fn after_item(tokens: &[TokenTree]) -> &[TokenTree] {
    let is_body = |token: &TokenTree| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
    tokens.iter().position(|token| is(token, ";") || is_body(token)).map_or(&[], |end| &tokens[end + 1..])
}
