//! `--help` and the manual page.

use clap::{Command, CommandFactory};

use super::commands::Arguments;

const GROUPS: [(&str, &[&str]); 6] = [
    (
        "Compile and review",
        &[
            "init", "build", "serve", "rules", "explain", "outline", "assist",
        ],
    ),
    (
        "Audit",
        &[
            "check",
            "who",
            "query",
            "diff",
            "comply",
            "reconcile",
            "push",
        ],
    ),
    ("Deploy", &["decide", "map", "test", "export", "xacml"]),
    ("Analyse text", &["classify", "parse", "nli"]),
    ("Set up the shell", &["completions", "man"]),
    ("Models", &["models", "train", "dataset", "evaluate"]),
];

/// The commands under the heading of whoever needs them. Clap has headings only for options.
pub fn grouped() -> Command {
    let root = Arguments::command();
    let style = *root.get_styles().get_header();
    let section = |(heading, names): (&str, &[&'static str])| {
        let summary = |name: &&'static str| {
            let about = root.find_subcommand(name)?.get_about()?;
            Some(Command::new(*name).about(about.clone()))
        };
        let mut group = Command::new("ordain")
            .subcommands(names.iter().filter_map(summary))
            .disable_help_subcommand(true)
            .help_template("{subcommands}");
        format!(
            "{style}{heading}:{style:#}\n{}\n",
            group.render_help().ansi()
        )
    };
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}{style}Options:{style:#}\n{{options}}{{after-help}}",
        GROUPS.map(section).concat()
    );
    root.help_template(template)
}

/// One page, with a section for each command.
pub fn manual() -> std::io::Result<Vec<u8>> {
    let (root, mut page) = (Arguments::command(), Vec::new());
    clap_mangen::Man::new(root.clone()).render(&mut page)?;
    let named = root.get_subcommands().flat_map(|command| {
        let inner = command.get_subcommands().map(move |inner| {
            (
                format!("{} {}", command.get_name(), inner.get_name()),
                inner,
            )
        });
        [(command.get_name().to_owned(), command)]
            .into_iter()
            .chain(inner)
    });
    for (name, command) in named.filter(|(_, command)| command.get_arguments().next().is_some()) {
        let mut options = Vec::new();
        clap_mangen::Man::new(command.clone()).render_options_section(&mut options)?;
        page.extend(
            String::from_utf8_lossy(&options)
                .replacen(
                    ".SH OPTIONS",
                    &format!(".SH \"ORDAIN {}\"", name.to_uppercase()),
                    1,
                )
                .bytes(),
        );
    }
    Ok(page)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn help_lists_every_command_once() {
        let help = grouped().render_help().to_string();
        for command in Arguments::command().get_subcommands() {
            let entry = format!("\n  {} ", command.get_name());
            assert_eq!(help.matches(&entry).count(), 1, "add{entry}to GROUPS");
        }
    }
}
