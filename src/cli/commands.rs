//! The commands, and the options that all of them take.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::arguments::{
    Check, Decide, Documents, ExportFormat, From, Query, TextOrJson, Who, Xacml,
};
use super::{classify, comply, map, models, reconcile, test};
#[cfg(feature = "train")]
use super::{evaluate, learn};

/// A compiler for written policy: agreements in; RDF, conflicts and XACML out.
#[derive(Parser)]
#[command(
    name = "ordain",
    version,
    after_help = "Exit status: 0 done, 1 done with findings to fail on, 2 bad input or usage.\n\nTry:\n  ordain build policies/\n  ordain check policies/\n  ordain decide --subject nurse --action view --resource \"lab result\""
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// The settings file [default: ordain.toml, if there is one]
    #[arg(
        long,
        global = true,
        value_name = "FILE",
        help_heading = "Global options"
    )]
    pub config: Option<PathBuf>,
    /// Take pretrained models from this folder, and never use the network
    #[arg(
        long,
        global = true,
        value_name = "DIR",
        env = "ORDAIN_MODELS",
        help_heading = "Global options"
    )]
    pub models: Option<PathBuf>,
    /// A model from `ordain train reader`
    #[arg(
        long,
        global = true,
        value_name = "FILE",
        help_heading = "Global options"
    )]
    pub reader: Option<PathBuf>,
    /// A model from `ordain train parser`
    #[arg(
        long,
        global = true,
        value_name = "FILE",
        help_heading = "Global options"
    )]
    pub parser: Option<PathBuf>,
    /// A model from `ordain train classifier`, for the columns that it predicts; repeat it for several
    #[arg(
        long,
        global = true,
        value_name = "FILE",
        help_heading = "Global options"
    )]
    pub classifier: Vec<PathBuf>,
    /// For inference: a cross-encoder's hub name or folder, or a model from `ordain train nli`
    #[arg(
        long,
        global = true,
        value_name = "MODEL",
        help_heading = "Global options"
    )]
    pub nli: Option<PathBuf>,
    /// Run the models in 32-bit floats, not 8-bit integers
    #[arg(long, global = true, help_heading = "Global options")]
    pub full_precision: bool,
    /// Print no progress and no warnings
    #[arg(long, short, global = true, help_heading = "Global options")]
    pub quiet: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a commented ordain.toml, after which other commands need no paths
    Init {
        /// Files or folders of documents
        #[arg(default_value = ".", value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Compile documents into XACML, RDF and a report
    #[command(
        after_help = "Examples:\n  ordain build policies/\n  ordain build dpa.pdf --against gdpr-article-28 --out dpa-out"
    )]
    Build {
        #[command(flatten)]
        documents: Documents,
        /// The output folder [default: ordain-out]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        /// Read every sentence afresh
        #[arg(long)]
        no_cache: bool,
        /// Write nothing while `check` would fail
        #[arg(long)]
        strict: bool,
        /// How to print the summary
        #[arg(long, value_enum, default_value = "text")]
        format: TextOrJson,
    },
    /// Print the findings; fail on a conflict or an unread prohibition
    #[command(
        after_help = "Examples:\n  ordain check policies/\n  ordain check policies/ --format sarif > findings.sarif"
    )]
    Check(Check),
    /// Have your own language model read the documents, and store its checked answers beside them
    #[command(
        after_help = "Examples:\n  ordain assist policies/ --endpoint http://localhost:8080/v1 --model NAME\n  ordain assist policies/ --tasks work/\n  ordain assist policies/ --answers work/ --model NAME"
    )]
    Assist(super::assist::Assist),
    /// Review the documents in a browser
    #[command(after_help = "Example:\n  ordain serve policies/")]
    Serve {
        #[command(flatten)]
        documents: Documents,
        /// The port on 127.0.0.1 [default: any free one]
        #[arg(long, default_value = "0", hide_default_value = true)]
        port: u16,
        /// Whom corrections and waivers name [default: the user's login name]
        #[arg(long, value_name = "NAME")]
        author: Option<String>,
        /// Expected decisions to run after every edit, as for `ordain test`
        #[arg(long, value_name = "FILE")]
        tests: Option<PathBuf>,
    },
    /// Judge each document against a regulation's requirements
    #[command(
        after_help = "Examples:\n  ordain comply dpa.pdf --against gdpr-article-28\n  ordain comply notices/ --against checklist.csv --format csv"
    )]
    Comply(comply::Comply),
    /// Say whether a premise entails or contradicts a hypothesis
    #[command(
        after_help = "Example:\n  ordain nli \"Logs are kept for a year.\" \"No logs are kept.\""
    )]
    Nli(comply::Nli),
    /// Decide requests
    #[command(
        after_help = "Example:\n  ordain decide --subject nurse --action view --resource \"lab result\" --at 2026-03-02T22:30:00"
    )]
    Decide(Decide),
    /// Run SPARQL, a .rq file or a saved query; with none, list the saved queries
    #[command(
        after_help = "Examples:\n  ordain query prohibitions\n  ordain query 'SELECT ?rule { ?r a odrl:Duty ; rdfs:label ?rule }'"
    )]
    Query(Query),
    /// Print a build in another form
    Export {
        #[command(flatten)]
        from: From,
        #[arg(long, value_enum, default_value = "xacml")]
        format: ExportFormat,
        /// A folder of your own SPARQL checks, for the evidence report and --strict
        #[arg(long, value_name = "DIR")]
        checks: Option<PathBuf>,
        /// Print nothing while `check` would fail
        #[arg(long)]
        strict: bool,
    },
    /// List who can do what
    Who(Who),
    /// Suggest catalogue entries for the documents' terms and facts, and bind them
    #[command(after_help = "Examples:\n  ordain map\n  ordain map --review")]
    Map(map::Map),
    /// Check your expected decisions and invariants, on the rules and on the exported XACML
    #[command(after_help = "Example:\n  ordain test tests.jsonl --junit results.xml")]
    Test(test::Test),
    /// Check an export of who really has what against the documents
    #[command(
        after_help = "Example:\n  ordain reconcile entitlements.csv --format xlsx > review.xlsx"
    )]
    Reconcile(reconcile::Reconcile),
    /// Show what a new version says differently, and who gains or loses access
    Diff(super::diff::Diff),
    /// Load a build's graphs into a SPARQL 1.1 server
    Push {
        #[command(flatten)]
        from: From,
        /// The server's query URL
        #[arg(long, value_name = "URL")]
        endpoint: String,
        /// Its update URL [default: the same, with /update for /query]
        #[arg(long, value_name = "URL")]
        update_endpoint: Option<String>,
    },
    /// Evaluate or verify an XACML policy
    #[command(subcommand)]
    Xacml(Xacml),
    /// Print each sentence with its rules
    Rules {
        #[command(flatten)]
        documents: Documents,
        /// Print them as a .rules file, to copy corrections from
        #[arg(long)]
        editable: bool,
    },
    /// Show the parse, frames, inferences and rules of a sentence
    Explain {
        /// A sentence's or a rule's id, or some of the sentence's words
        what: String,
        #[command(flatten)]
        documents: Documents,
    },
    /// Print each sentence's class, type and cluster
    Classify(classify::Classify),
    /// Print what was read from a file
    Outline {
        /// A document
        file: PathBuf,
        #[arg(long, value_enum, default_value = "text")]
        format: TextOrJson,
    },
    /// Tag and parse the words of a CoNLL-U file
    Parse {
        /// The sentences, already split into words
        #[arg(long, value_name = "FILE")]
        conllu: PathBuf,
    },
    /// Train a model
    #[command(subcommand)]
    #[cfg(feature = "train")]
    Train(learn::Train),
    /// Derive training sets from issuances' sections, or from documents with labelled evidence
    #[cfg(feature = "train")]
    Dataset(learn::Dataset),
    /// Measure classifiers on labelled sentences
    #[cfg(feature = "train")]
    Evaluate(evaluate::Evaluate),
    /// Manage pretrained models
    #[command(subcommand)]
    Models(models::Models),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}
