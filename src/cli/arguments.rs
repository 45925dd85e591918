//! Flags and formats that commands share.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};

#[derive(Args, Default)]
pub struct Documents {
    /// Files or folders [default: `documents` in ordain.toml]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Leave out documents that cannot be read, and record the gap
    #[arg(long)]
    pub keep_going: bool,
    /// A folder of further .rq checks
    #[arg(long, value_name = "DIR")]
    pub checks: Option<PathBuf>,
    /// A regulation to judge the documents against: a built-in list, OSCAL, JSON Lines, CSV or a document
    #[arg(long, value_name = "REGULATION")]
    pub against: Vec<PathBuf>,
    /// Only the requirements whose ids start with this
    #[arg(long, value_name = "PREFIX")]
    pub only: Vec<String>,
    /// Report items that fit neither their document's purpose nor what they stand under
    #[arg(long)]
    pub fit: bool,
    /// Report no suspected conflicts or differing figures, which saves the time of their models
    #[arg(long)]
    pub proved_only: bool,
}

#[derive(Args)]
pub struct From {
    /// An output folder, or a policy.ttl [default: ordain-out]
    #[arg(long, value_name = "DIR")]
    pub from: Option<PathBuf>,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub documents: Documents,
    /// Check a build, not documents
    #[arg(long, value_name = "DIR", conflicts_with = "paths")]
    pub from: Option<PathBuf>,
    #[arg(long, value_enum, default_value = "text")]
    pub format: FindingsFormat,
    /// Print notes too
    #[arg(long)]
    pub all: bool,
    /// Say why two rules do or do not clash
    #[arg(long, num_args = 2, value_name = "RULE")]
    pub explain: Vec<String>,
    /// Run the checks on this SPARQL server, to which the build was pushed
    #[arg(long, value_name = "URL")]
    pub endpoint: Option<String>,
}

#[derive(Args)]
pub struct Decide {
    #[command(flatten)]
    pub from: From,
    /// JSON Lines of requests; - for standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["subject", "action", "resource", "purpose", "recipient", "at", "fact", "attribute", "document"])]
    pub batch: Option<PathBuf>,
    /// A role of the person; repeat it for several
    #[arg(long, required_unless_present = "batch")]
    pub subject: Vec<String>,
    /// What they would do; repeat it for several, of which each must be permitted
    #[arg(long, required_unless_present = "batch")]
    pub action: Vec<String>,
    /// What they would do it to; repeat it for several
    #[arg(long, required_unless_present = "batch")]
    pub resource: Vec<String>,
    /// What for, as "safety inspection"
    #[arg(long)]
    pub purpose: Vec<String>,
    /// The role that would receive the resource
    #[arg(long)]
    pub recipient: Option<String>,
    /// Local time, as 2026-03-02T22:30:00
    #[arg(long)]
    pub at: Option<String>,
    /// Assert a fact, as own=true or amount-dollars=250
    #[arg(long, value_name = "ID=VALUE")]
    pub fact: Vec<String>,
    /// Give one of the catalogue's attributes, as subject.mfa=true or 'resource.tags=phi;eu'
    #[arg(long, value_name = "ID=VALUE")]
    pub attribute: Vec<String>,
    /// Whose meaning a term has, where several documents define it
    #[arg(long, value_name = "NAME")]
    pub document: Option<String>,
    /// Add the request as XACML
    #[arg(long)]
    pub xacml_request: bool,
}

#[derive(Args)]
pub struct Query {
    #[command(flatten)]
    pub from: From,
    /// A query, a .rq file or the name of a saved query
    pub sparql: Option<String>,
    #[arg(long, value_enum, default_value = "table")]
    pub format: TableFormat,
    /// Stop the query after this long
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    pub timeout: u32,
    /// Ask this SPARQL server, to which the build was pushed
    #[arg(long, value_name = "URL")]
    pub endpoint: Option<String>,
}

#[derive(Args)]
pub struct Who {
    #[command(flatten)]
    pub from: From,
    /// Only this role
    #[arg(long)]
    pub subject: Option<String>,
    /// Only this action
    #[arg(long)]
    pub action: Option<String>,
    /// Only this resource
    #[arg(long)]
    pub resource: Option<String>,
    /// Resources down the side and roles along the top
    #[arg(long)]
    pub matrix: bool,
    #[arg(long, value_enum, default_value = "table")]
    pub format: TableFormat,
}

#[derive(Subcommand)]
pub enum Xacml {
    /// Print the Response to a Request, in XML or the JSON profile
    Eval {
        /// An XACML 3.0 Policy or PolicySet
        policy: PathBuf,
        /// A file that holds the Request
        request: PathBuf,
        /// Print each rule's result and mark those that decide, in place of the Response
        #[arg(long)]
        explain: bool,
        /// A folder of the policies that it refers to
        #[arg(long, value_name = "DIR")]
        policies: Option<PathBuf>,
    },
    /// Find requests on which a deployed policy departs from the documents, or prove that there are none
    Verify {
        /// The XACML policy to compare with the build
        deployed: PathBuf,
        #[command(flatten)]
        from: From,
        /// A folder of the policies that it refers to
        #[arg(long, value_name = "DIR")]
        policies: Option<PathBuf>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ExportFormat {
    Xacml,
    Cedar,
    CedarSchema,
    CedarSchemaJson,
    CedarEntities,
    Turtle,
    Nquads,
    Jsonld,
    /// The dated evidence report, in HTML
    Evidence,
    /// The verdicts, as OSCAL assessment results
    Oscal,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum FindingsFormat {
    Text,
    #[value(alias = "jsonl")]
    Json,
    Sarif,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum TextOrJson {
    Text,
    #[value(alias = "jsonl")]
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum TableFormat {
    Table,
    Csv,
    /// JSON Lines
    #[value(alias = "jsonl")]
    Json,
    Xlsx,
}
