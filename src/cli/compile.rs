//! `init`, `serve`, `build`, `check`, `export` and `diff`.

use std::path::PathBuf;

use super::arguments::{Check, Documents, ExportFormat, FindingsFormat, TextOrJson};
use super::session::{Failed, Session};
use super::terminal::{diagnose, print, print_json};
use crate::audit::{self, Finding, Severity};
use crate::engine::{Build, Format, Settings};
use crate::error::{Error, Result};
use crate::files;
use crate::policy::{Effect, Origin, Verdict};
use crate::report::{self, counted};
use crate::serve::Server;
use crate::store::Endpoint;

fn errors(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    findings.iter().filter(|finding| finding.fails())
}

fn tally(findings: &[Finding]) -> String {
    let count = |test: fn(&Finding) -> bool| {
        findings
            .iter()
            .filter(|finding| finding.waived.is_none() && test(finding))
            .count()
    };
    let (others, waived) = (
        count(|finding| finding.fails() && !finding.is_conflict()),
        findings.len() - count(|_| true),
    );
    let parts = [
        Some(counted(count(Finding::is_conflict), "conflict")),
        (others > 0).then(|| counted(others, "other error")),
        Some(counted(
            count(|finding| finding.severity == Severity::Warning),
            "warning",
        )),
        Some(counted(
            count(|finding| finding.severity == Severity::Note),
            "note",
        )),
        (waived > 0).then(|| format!("{waived} waived")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ") + "."
}

fn warn_of_idle_waivers(session: &Session, build: &Build, findings: &[Finding]) {
    for waived in build
        .policy
        .reviews
        .iter()
        .filter_map(|review| review.waives.as_ref())
    {
        if !findings
            .iter()
            .any(|finding| finding.kind == *waived || finding.id == *waived)
        {
            session.warn(&format!(
                "`waive {waived}` does nothing, since no finding has that kind or id"
            ));
        }
    }
}

pub fn init(paths: &[PathBuf], config: Option<PathBuf>) -> Result<()> {
    let file = config.unwrap_or_else(|| "ordain.toml".into());
    if file.exists() {
        return Err(Error::input(
            file.display(),
            "it exists already; edit it, or remove it first",
        ));
    }
    // The file's paths are relative to its own folder.
    let is_here = files::parent(&file) == std::path::Path::new(".");
    let path = |path: &PathBuf| {
        path.canonicalize()
            .map(|whole| if is_here { path.clone() } else { whole })
            .map_err(Error::io(path))
    };
    files::write_whole(
        &file,
        Settings::template(&paths.iter().map(path).collect::<Result<Vec<_>>>()?).as_bytes(),
    )?;
    print(format!("Wrote {}. Next: ordain build\n", file.display()))
}

pub fn login_name() -> String {
    let mut names = ["USER", "USERNAME"].iter();
    let name = names.find_map(|name| std::env::var(name).ok());
    name.unwrap_or_else(|| "a reviewer".into())
}

pub fn serve(
    session: &Session,
    documents: &Documents,
    port: u16,
    author: Option<String>,
    tests: Option<PathBuf>,
) -> Result<()> {
    let author = author.unwrap_or_else(login_name);
    let engine = session.engine(documents, Some(session.out(None)))?;
    let server = Server::new(
        crate::Project::open(engine, session.paths(documents)?, &author)?,
        tests,
        port,
    )?;
    print(format!(
        "Open {}\nEvery edit is saved at once. Stop with Ctrl-C.\n",
        server.url()
    ))?;
    server.run();
    Ok(())
}

/// For `--strict`: says why nothing is written, if `check` would fail.
fn refuses(build: &Build) -> Result<bool> {
    let findings = build.findings()?;
    let fails = errors(findings).next().is_some();
    if fails {
        diagnose(&format!(
            "{}Nothing was written, because of --strict: {}",
            report::text(&build.policy, errors(findings)),
            tally(findings)
        ));
    }
    Ok(fails)
}

pub fn build(
    session: &Session,
    documents: &Documents,
    out: Option<PathBuf>,
    [no_cache, strict]: [bool; 2],
    format: TextOrJson,
) -> Result<Failed> {
    let out = session.out(out);
    let build = session.compile_reusing(documents, (!no_cache).then(|| out.clone()))?;
    if strict && refuses(&build)? {
        return Ok(true);
    }
    build.save(&out)?;
    let (rules, findings) = (build.rules(), build.findings()?);
    warn_of_idle_waivers(session, &build, findings);
    let enforced = |effect| rules.iter().filter(|rule| rule.is_enforced(effect)).count();
    let held = rules
        .iter()
        .filter(|rule| !rule.held_because.is_empty() && rule.origin != Origin::Suggested)
        .count();
    let awaiting = build.awaiting_review();
    if format == TextOrJson::Json {
        let [permit, deny, oblige] = [Effect::Permit, Effect::Deny, Effect::Oblige].map(enforced);
        let rules = serde_json::json!({"permit": permit, "deny": deny, "oblige": oblige, "held": held, "awaiting-review": awaiting});
        let summary = serde_json::json!({"out": out.display().to_string(), "coverage": report::coverage(&build.policy), "rules": rules, "errors": errors(findings).count()});
        return print_json([summary]).map(|()| false);
    }
    let verdicts = [Verdict::Met, Verdict::Contradicted, Verdict::NotAddressed].map(|verdict| {
        build
            .judgements()
            .iter()
            .filter(|each| each.verdict == verdict)
            .count()
    });
    let compliance = match verdicts {
        [0, 0, 0] => String::new(),
        [met, contradicted, silent] => format!(
            "Requirements: {met} met, {contradicted} contradicted, {silent} not addressed. {}\n",
            report::NOT_LEGAL_ADVICE
        ),
    };
    let deployment = report::deployment(build.deployed(), awaiting);
    let places = |finding: &Finding| {
        finding
            .sentences
            .iter()
            .filter_map(|id| build.sentence(id))
            .map(crate::Sentence::citation)
            .collect::<Vec<_>>()
            .join(" and ")
    };
    let worst: String = errors(findings)
        .take(10)
        .map(|finding| format!("  {}: {}\n", finding.kind, places(finding)))
        .collect();
    print(format!(
        "{}\nRules: {} permit, {} deny, {} oblige; {} held for review.\n{deployment}{compliance}Findings: {}\n{worst}\nReport: {}\nXACML:  {}\nRDF:    {}\n",
        report::coverage(&build.policy),
        enforced(Effect::Permit),
        enforced(Effect::Deny),
        enforced(Effect::Oblige),
        counted(held, "permit"),
        tally(findings),
        out.join("report.html").display(),
        out.join("policy.xml").display(),
        out.join("policy.ttl").display(),
    ))?;
    Ok(false)
}

pub fn check(session: &Session, check: &Check) -> Result<Failed> {
    let from_build = check.from.is_some()
        || check.documents.paths.is_empty()
            && (check.endpoint.is_some()
                || session.settings.documents.is_empty() && session.out(None).exists());
    let Documents {
        against,
        fit,
        keep_going,
        ..
    } = &check.documents;
    if from_build && (!against.is_empty() || *fit || *keep_going) {
        return Err(Error::Usage(
            "--against, --fit and --keep-going need the documents, and not a build; name them, as in `ordain check policies/`".into(),
        ));
    } else if from_build && check.from.is_none() && check.endpoint.is_none() {
        let out = session.out(None);
        session.warn(&format!(
            "this checks the last build, in {}; name the documents to read them again",
            out.display()
        ));
    }
    let mut build = if from_build {
        session.open(check.from.clone())?
    } else {
        session.compile(&check.documents)?
    };
    if let Some(folder) = check
        .documents
        .checks
        .as_ref()
        .or(session.settings.checks.as_ref())
        .filter(|_| from_build)
    {
        build.extra_checks = audit::user_checks(folder)?;
    }
    if let [one, other] = &check.explain[..] {
        let rule = |id: &String| {
            build
                .rules()
                .iter()
                .find(|rule| rule.id == *id)
                .ok_or_else(|| {
                    Error::Usage(format!(
                        "there is no rule {id}; `ordain rules` lists their ids"
                    ))
                })
        };
        let (one, other) = (rule(one)?, rule(other)?);
        return print(format!(
            "{one}\n{other}\n{}\n",
            audit::explain_pair(&build.decider, one, other)
        ))
        .map(|()| false);
    }
    let findings = match &check.endpoint {
        Some(url) => {
            build.check_on(&Endpoint::new(url, None, &build.store).holding(&build.store)?)?
        }
        None => build.findings()?.to_vec(),
    };
    warn_of_idle_waivers(session, &build, &findings);
    match check.format {
        FindingsFormat::Json => print_json(&findings)?,
        FindingsFormat::Sarif => print(report::sarif(&build.policy, &findings))?,
        FindingsFormat::Text => {
            let shown = findings
                .iter()
                .filter(|finding| check.all || finding.severity != Severity::Note);
            let hint = if shown.clone().count() < findings.len() {
                " --all prints the notes."
            } else {
                ""
            };
            print(format!(
                "{}{}{hint}\n{}\n",
                report::text(&build.policy, shown),
                tally(&findings),
                report::coverage(&build.policy)
            ))?;
        }
    }
    Ok(errors(&findings).next().is_some())
}

pub fn export(build: &Build, format: ExportFormat, strict: bool) -> Result<Failed> {
    if strict && refuses(build)? {
        return Ok(true);
    }
    let format = match format {
        ExportFormat::Xacml => Format::Xacml,
        ExportFormat::Cedar => Format::Cedar,
        ExportFormat::CedarSchema => Format::CedarSchema,
        ExportFormat::CedarSchemaJson => Format::CedarSchemaJson,
        ExportFormat::CedarEntities => Format::CedarEntities,
        ExportFormat::Turtle => Format::Turtle,
        ExportFormat::Nquads => Format::NQuads,
        ExportFormat::Jsonld => Format::JsonLd,
        ExportFormat::Evidence => Format::Evidence,
        ExportFormat::Oscal => Format::Oscal,
    };
    super::terminal::print_data(build.export(format)?).map(|()| false)
}
