//! Who may ask, and what each path answers. docs/workbench.md lists the paths.

use std::sync::{MutexGuard, PoisonError};
use std::time::Duration;

use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::api::{self, Naming, Nothing};
use super::http::{Request, Response, field};
use super::{Server, state};
use crate::{Error, Format, Project, Result, XacmlPolicy};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/serve/assets");

const QUERY_TIME_LIMIT: Duration = Duration::from_secs(15);

fn body<T: DeserializeOwned>(request: &Request) -> Result<T> {
    serde_json::from_str(&request.body).map_err(|error| Error::Usage(format!("request: {error}")))
}

fn asset(name: &str) -> Option<Response> {
    let file = ASSETS.get_file(if name.is_empty() { "index.html" } else { name })?;
    let media_type = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    Some(Response::ok(media_type, file.contents()))
}

impl Server {
    pub(super) fn respond(&self, request: &Request) -> Response {
        let is_own = |host: &str| {
            ["127.0.0.1", "localhost"]
                .iter()
                .any(|name| host == format!("{name}:{}", self.port))
        };
        let path = request.path.trim_start_matches('/');
        let (token, route) = path.split_once('/').unwrap_or_default();
        // Another site's page can reach this port under its own name, or from the user's browser.
        if !request.header("host").is_some_and(is_own) {
            Response::refusal(403, "the Host is not this server's")
        } else if !request
            .header("origin")
            .is_none_or(|origin| origin.strip_prefix("http://").is_some_and(is_own))
        {
            Response::refusal(403, "the Origin is not this server's")
        } else if Sha256::digest(path) == Sha256::digest(&self.token) {
            Response::refusal(404, "add a / to the end of the address")
        } else if Sha256::digest(token) != Sha256::digest(&self.token) {
            Response::refusal(
                403,
                "open the whole address that `ordain serve` printed; it changes at each start",
            )
        } else {
            self.route(route, request)
                .unwrap_or_else(|error| Response::refusal(400, error))
        }
    }

    /// With whatever has changed on the disk.
    fn project(&self) -> MutexGuard<'_, Project> {
        let mut project = self.project.lock().unwrap_or_else(PoisonError::into_inner);
        project.refresh();
        project
    }

    fn route(&self, route: &str, request: &Request) -> Result<Response> {
        let build = || self.project().build();
        let sentence = || field(&request.query, "sentence").unwrap_or_default();
        Ok(match (request.method.as_str(), route) {
            ("GET", "api/version") => Response::json(&json!({"version": self.project().version()})),
            ("GET", "api/state") => {
                Response::json(&state::whole(&self.project(), self.tests.as_deref())?)
            }
            ("GET", "api/access") => Response::json(&build()?.who(None, None, None)),
            ("GET", "api/candidates") => Response::json(&self.project().candidates(&sentence())),
            ("GET", "api/comparison") => {
                let compared = self.project().compare(&sentence());
                api::respond(compared.map(|both| json!(both)))
            }
            ("POST", "api/edit") => api::change(&mut self.project(), body(request)?, api::edit),
            ("POST", "api/undo") => {
                let undo = |project: &mut Project, _: Nothing| project.undo();
                api::change(&mut self.project(), body(request)?, undo)
            }
            ("POST", "api/redo") => {
                let redo = |project: &mut Project, _: Nothing| project.redo();
                api::change(&mut self.project(), body(request)?, redo)
            }
            ("POST", "api/suggestions") => {
                let Naming { kind, words } = body(request)?;
                Response::json(&self.project().suggestions(kind, &words)?)
            }
            ("GET", "api/tests") if let Some(file) = &self.tests => {
                let build = build()?;
                let xacml = XacmlPolicy::parse(&build.export(Format::Xacml)?)?;
                Response::json(&build.test(file, &xacml)?)
            }
            ("POST", "api/mark") => api::mark(&self.project(), &body(request)?),
            ("POST", "decide") => Response::json(&state::answer(&*build()?, &body(request)?)?),
            ("GET" | "POST", "sparql") => self.sparql(request)?,
            ("GET", "policy.xml") => {
                Response::ok("application/xacml+xml", build()?.export(Format::Xacml)?)
            }
            ("GET", "report.html") => Response::ok("text/html; charset=utf-8", build()?.report()?),
            ("GET", "evidence.html") => Response::ok(
                "text/html; charset=utf-8",
                build()?.export(Format::Evidence)?,
            ),
            ("GET", "assessment-results.json") => {
                Response::ok("application/json", build()?.export(Format::Oscal)?)
            }
            ("GET", name) if let Some(asset) = asset(name) => asset,
            _ => Response::refusal(404, "there is no such path, or it takes another method"),
        })
    }

    fn sparql(&self, request: &Request) -> Result<Response> {
        let given = |name: &str| field(&request.query, name).or_else(|| field(&request.body, name));
        let media_type = request.header("content-type").unwrap_or_default();
        let query = match media_type.starts_with("application/sparql-query") {
            true => Some(request.body.clone()),
            false => given("query"),
        };
        let Some(query) = query else {
            let cause = "this endpoint is read-only, and takes a `query`";
            return Ok(Response::refusal(400, cause));
        };
        if given("default-graph-uri").is_some() || given("named-graph-uri").is_some() {
            let cause = "choose graphs in the query, with FROM or GRAPH";
            return Ok(Response::refusal(400, cause));
        }
        let build = self.project().build()?;
        let accept = request.header("accept").unwrap_or_default();
        let (media_type, body) = build.answer_query(&query, accept, QUERY_TIME_LIMIT)?;
        Ok(Response::ok(media_type, body))
    }
}
