//! `init`, `serve`, `build`, `check`, `export` and `diff`.

use std::path::PathBuf;

use super::arguments::{Check, Documents, ExportFormat, FindingsFormat, TextOrJson};
use super::session::{Failed, Session};
use super::terminal::{diagnose, print, print_json};
use crate::render::{self, counted};
use crate::{
    Build, Error, Finding, Format, Project, Result, Settings, Severity, Verdict, Workbench,
};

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
    for waived in build.idle_waivers(findings) {
        session.warn(&format!(
            "`waive {waived}` does nothing, since no finding has that kind or id"
        ));
    }
}

pub fn init(paths: &[PathBuf], config: Option<PathBuf>) -> Result<()> {
    let file = config.unwrap_or_else(|| "ordain.toml".into());
    Settings::create(&file, paths)?;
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
    let server = Workbench::new(
        Project::open(engine, session.paths(documents)?, &author)?,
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
            render::findings(build, errors(findings)),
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
    let (rules, findings) = (build.rule_counts(), build.findings()?);
    warn_of_idle_waivers(session, &build, findings);
    if format == TextOrJson::Json {
        let summary = serde_json::json!({"out": out.display().to_string(), "coverage": build.coverage(), "rules": rules, "errors": errors(findings).count()});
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
            render::NOT_LEGAL_ADVICE
        ),
    };
    let deployment = render::deployment(&build);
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
        build.coverage(),
        rules.permit,
        rules.deny,
        rules.oblige,
        counted(rules.held, "permit"),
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
        build = build.with_checks(folder)?;
    }
    if let [one, other] = &check.explain[..] {
        let rule = |id: &String| {
            build.rule(id).ok_or_else(|| {
                Error::Usage(format!(
                    "there is no rule {id}; `ordain rules` lists their ids"
                ))
            })
        };
        let (one, other) = (rule(one)?, rule(other)?);
        return print(format!(
            "{one}\n{other}\n{}\n",
            build.explain_clash(one, other)
        ))
        .map(|()| false);
    }
    let findings = match &check.endpoint {
        Some(url) => build.findings_at(url)?,
        None => build.findings()?.to_vec(),
    };
    warn_of_idle_waivers(session, &build, &findings);
    match check.format {
        FindingsFormat::Json => print_json(&findings)?,
        FindingsFormat::Sarif => print(render::sarif(&build, &findings))?,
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
                render::findings(&build, shown),
                tally(&findings),
                build.coverage()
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
