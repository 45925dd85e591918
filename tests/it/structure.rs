//! The shape of the source: no files import each other in a circle, and the front ends use the public API alone.
//! It follows names, and does not see method calls.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::Path;

/// A path such as `crate::policy::Rule`, by its segments.
type Name = Vec<String>;

fn segments(path: &str) -> Name {
    path.split("::").map(|part| part.trim().into()).collect()
}

/// The product's code by module, without its tests.
fn sources(folder: &Path, module: &str, found: &mut BTreeMap<String, String>) {
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let name = match stem {
            "mod" | "lib" => module.to_owned(),
            _ => format!("{module}::{stem}"),
        };
        if stem.ends_with("tests") {
            continue;
        } else if path.is_dir() {
            sources(&path, &name, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            found.insert(name, code.into());
        }
    }
}

fn product() -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    sources(&source, "crate", &mut found);
    found
}

/// The paths of a `use` tree, each by the name that it binds.
fn bindings(tree: &str) -> Vec<(String, Name)> {
    let (mut found, mut open, mut current) = (Vec::new(), vec![String::new()], String::new());
    for letter in tree.chars().chain([',']) {
        if !"{},".contains(letter) {
            current.push(letter);
            continue;
        }
        let own = std::mem::take(&mut current);
        let whole = open.concat() + own.trim();
        if letter == '{' {
            open.push(own.trim().into());
        } else if !own.trim().is_empty() {
            let (path, alias) = whole.split_once(" as ").unwrap_or((&whole, ""));
            let path = segments(path.trim_end_matches("::self"));
            let bound = if alias.is_empty() {
                &path[path.len() - 1]
            } else {
                alias
            };
            found.push((bound.to_owned(), path));
        }
        if letter == '}' {
            open.pop();
        }
    }
    found
}

#[derive(Default)]
struct Module {
    bound: BTreeMap<String, Name>,
    /// What it imports for itself, and the paths in its code. Passing a name on is no use of it.
    used: Vec<Name>,
}

impl Module {
    fn read(code: &str) -> Self {
        let mut module = Self::default();
        let mut lines = code
            .lines()
            .map(str::trim)
            .filter(|line| !line.starts_with("//"));
        while let Some(line) = lines.next() {
            let import = line
                .split_once("use ")
                .filter(|(before, _)| ["", "pub ", "pub(crate) ", "pub(super) "].contains(before));
            let Some((visibility, start)) = import else {
                module.used.extend(paths_in(line));
                continue;
            };
            let mut tree = start.to_owned();
            while !tree.ends_with(';') {
                tree += lines.next().unwrap_or(";");
            }
            for (name, path) in bindings(tree.trim_end_matches(';')) {
                if visibility.is_empty() {
                    module.used.push(path.clone());
                }
                module.bound.insert(name, path);
            }
        }
        module
    }
}

/// The paths, types and calls on a line, outside its strings.
fn paths_in(line: &str) -> Vec<Name> {
    let is_part = |letter: char| letter.is_alphanumeric() || "_:.".contains(letter);
    let code = line.split('"').step_by(2);
    let words = code.flat_map(|code| code.split_inclusive(move |letter| !is_part(letter)));
    let path = |word: &str| {
        let path = word.trim_end_matches(|letter| !is_part(letter));
        let path = path
            .trim_start_matches("..")
            .split('.')
            .next()?
            .trim_end_matches(':');
        let is_item = path.contains("::")
            || path.starts_with(char::is_uppercase)
            || word.strip_prefix(path) == Some("(");
        is_item.then(|| segments(path))
    };
    words.filter_map(path).collect()
}

/// The module that defines the item that `path` names in the module `from`.
fn definer(modules: &BTreeMap<String, Module>, from: &str, path: &[String]) -> Option<String> {
    let mut at = from.to_owned();
    for (index, segment) in path.iter().enumerate() {
        let child = format!("{at}::{segment}");
        let bound = modules.get(&at)?.bound.get(segment);
        if segment == "crate" {
            at = "crate".into();
        } else if segment == "super" {
            at = at.rsplit_once("::")?.0.into();
        } else if modules.contains_key(&child) && index + 1 < path.len() {
            at = child;
        } else if let Some(bound) =
            bound.filter(|bound| bound[0] != *segment || index + 1 == path.len())
        {
            return definer(modules, &at, &[bound, &path[index + 1..]].concat());
        } else if modules.contains_key(&child) {
            return None;
        } else if segment != "self" {
            return (index > 0).then_some(at);
        }
    }
    None
}

/// For each module on a circle, the shortest one through it.
fn circles(sources: &BTreeMap<String, String>) -> BTreeSet<String> {
    let read = |(name, code): (&String, &String)| (name.clone(), Module::read(code));
    let modules: BTreeMap<String, Module> = sources.iter().map(read).collect();
    let imports = |name: &String| -> BTreeSet<String> {
        let used = modules[name].used.iter();
        let definers = used.filter_map(|path| definer(&modules, name, path));
        definers.filter(|other| other != name).collect()
    };
    let imports: BTreeMap<_, _> = modules.keys().map(|name| (name, imports(name))).collect();
    let circle = |start: &String| {
        let (mut seen, mut ways) = (BTreeSet::new(), VecDeque::from([vec![start.clone()]]));
        while let Some(mut way) = ways.pop_front() {
            let next = &imports[&way[way.len() - 1]];
            if next.contains(start) {
                let first = (0..way.len()).min_by_key(|&index| &way[index])?;
                way.rotate_left(first);
                return Some(way.join(" -> "));
            }
            let unseen = next.iter().filter(|name| seen.insert(*name));
            ways.extend(unseen.map(|name| [&way[..], std::slice::from_ref(name)].concat()));
        }
        None
    };
    modules.keys().filter_map(circle).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let found = circles(&product());
    assert!(
        found.is_empty(),
        "move what these share into a file of its own: {found:#?}"
    );
}

#[test]
fn a_circle_is_found_through_names_that_are_passed_on() {
    let with = |last: &str| {
        let files = [
            ("crate", "pub use a::{inner::One as First};"),
            ("crate::a", "pub use inner::One;"),
            (
                "crate::a::inner",
                "use crate::{b::{self, Two}};\npub struct One(Two);",
            ),
            ("crate::b", last),
        ];
        circles(&files.map(|(name, code)| (name.into(), code.into())).into())
    };
    assert!(with("pub struct Two; // It is not crate\n// crate::First").is_empty());
    for last in ["use super::a::One;", "pub struct Two(Box<crate::First>);"] {
        assert_eq!(with(last), ["crate::a::inner -> crate::b".into()].into());
    }
}

/// The modules that only translate for the library.
const FRONT_ENDS: [&str; 2] = ["cli", "serve"];

/// The first name below the crate's root on a path that is written in the module `from`, or `*` for the root itself.
fn top_name(from: &str, path: &[String]) -> Option<String> {
    let mut at = segments(from);
    for (index, segment) in path.iter().enumerate() {
        match segment.as_str() {
            "crate" => at.truncate(1),
            "super" => drop(at.pop()),
            "self" => {}
            _ if index == 0 => return None,
            _ => at.push(segment.clone()),
        }
    }
    Some(at.get(1).map_or("*", String::as_str).into())
}

/// The paths by which a front end reaches what `lib.rs` does not export.
fn private_paths(sources: &BTreeMap<String, String>) -> BTreeSet<String> {
    let mut exported = BTreeSet::new();
    let lines = sources["crate"]
        .lines()
        .filter(|line| !line.starts_with(['#', '/']));
    for item in String::from_iter(lines).split(';').map(str::trim) {
        if let Some((_, name)) = item.split_once("pub mod ") {
            exported.insert(name.to_owned());
        } else if let Some((_, tree)) = item.split_once("pub use ") {
            exported.extend(bindings(tree).into_iter().map(|(name, _)| name));
        }
    }
    let mut found = BTreeSet::new();
    for (name, code) in sources {
        let top = name.split("::").nth(1);
        let Some(own) = top.filter(|top| FRONT_ENDS.contains(top)) else {
            continue;
        };
        let module = Module::read(code);
        for path in module.used.iter().chain(module.bound.values()) {
            if top_name(name, path).is_some_and(|top| top != own && !exported.contains(&top)) {
                found.insert(format!("{name}: {}", path.join("::")));
            }
        }
    }
    found
}

#[test]
fn the_command_and_the_workbench_use_the_public_api_alone() {
    let found = private_paths(&product());
    assert!(
        found.is_empty(),
        "give the library a public way to do this: {found:#?}"
    );
}

#[test]
fn a_private_module_is_found_however_it_is_named() {
    let root = "mod a;\npub mod b;\npub use a::{One, Inner as Two};\npub(crate) use a::Three;";
    let with = |code: &str| {
        let files = [("crate", root), ("crate::serve::page", code)];
        private_paths(&files.map(|(name, code)| (name.into(), code.into())).into())
    };
    assert!(with("use crate::{One, Two, b::Four};\nuse super::a::Own;").is_empty());
    for code in [
        "use crate::{One, a};",
        "use crate::a::One;",
        "use crate::Three;",
        "use crate::*;",
        "use crate as root;",
        "pub use super::super::a::One;",
        "let one = crate::a::one();",
    ] {
        assert_eq!(with(code).len(), 1, "{code}");
    }
}

/// It relies on rustfmt, which closes a function at the depth at which it opens.
fn long_functions(code: &str) -> Vec<&str> {
    let lines: Vec<&str> = code.lines().collect();
    let is_long = |&(index, line): &(usize, &&str)| {
        let words = line.trim_start();
        let close = format!("{}}}", &line[..line.len() - words.len()]);
        let opens = words.split(' ').take(3).any(|word| word == "fn") && !words.starts_with("//");
        opens
            && !line.ends_with([';', '}'])
            && !lines[index..].iter().take(99).any(|line| *line == close)
    };
    lines
        .iter()
        .enumerate()
        .filter(is_long)
        .map(|(_, line)| line.trim())
        .collect()
}

#[test]
fn no_function_runs_to_a_hundred_lines() {
    let of_length = |lines: usize| format!("pub fn f() {{\n{}}}\n", "    g();\n".repeat(lines - 2));
    assert!(long_functions(&of_length(99)).is_empty());
    assert_eq!(long_functions(&of_length(100)), ["pub fn f() {"]);

    let mut sources = product();
    sources.retain(|_, code| !long_functions(code).is_empty());
    let long: BTreeMap<_, _> = sources
        .iter()
        .map(|(name, code)| (name, long_functions(code)))
        .collect();
    assert!(long.is_empty(), "split these: {long:#?}");
}
