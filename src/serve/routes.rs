//! Who may ask, and what each path answers. docs/workbench.md lists the paths.

use std::sync::{MutexGuard, PoisonError};
use std::time::Duration;

use include_dir::{Dir, include_dir};
use serde_json::json;

use super::edits::{Edit, Refusal};
use super::http::{Request, Response, field};
use super::{Server, Workbench, state};
use crate::engine::Format;
use crate::error::Result;
use crate::files::sha256;

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/serve/assets");

const QUERY_TIME_LIMIT: Duration = Duration::from_secs(15);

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
        } else if sha256(path) == sha256(&self.token) {
            Response::refusal(404, "add a / to the end of the address")
        } else if sha256(token) != sha256(&self.token) {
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
    fn workbench(&self) -> MutexGuard<'_, Workbench> {
        let mut workbench = self
            .workbench
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        workbench.refresh();
        workbench
    }

    fn route(&self, route: &str, request: &Request) -> Result<Response> {
        let build = || self.workbench().current();
        Ok(match (request.method.as_str(), route) {
            ("GET", "api/version") => Response::json(&json!({"version": self.workbench().version})),
            ("GET", "api/state") => Response::json(&state::whole(&self.workbench())?),
            ("GET", "api/access") => Response::json(&build()?.who(None, None, None)),
            ("GET", "api/candidates") => Response::json(&state::candidates(
                &self.workbench(),
                &field(&request.query, "sentence").unwrap_or_default(),
            )),
            ("POST", "api/edit") => {
                let edit: Edit = serde_json::from_str(&request.body)
                    .map_err(|error| crate::Error::input("the edit", error))?;
                match self.workbench().edit(edit) {
                    Ok(effect) => Response::json(&effect),
                    Err(Refusal::Outdated) => Response::refusal(
                        409,
                        "the files changed meanwhile, and nothing was saved; look again",
                    ),
                    Err(Refusal::Fault(fault)) => Response {
                        status: 422,
                        ..Response::json(&fault)
                    },
                    Err(Refusal::Other(error)) => Response::refusal(422, error),
                }
            }
            ("POST", "decide") => {
                let (asked, build) = (
                    serde_json::from_str(&request.body)
                        .map_err(|error| crate::Error::input("request", error))?,
                    build()?,
                );
                Response::json(&state::answer(&build, &build.decide(&asked)?))
            }
            ("GET" | "POST", "sparql") => {
                let media_type = request.header("content-type").unwrap_or_default();
                let query = match media_type.starts_with("application/sparql-query") {
                    true => Some(request.body.clone()),
                    false => {
                        field(&request.query, "query").or_else(|| field(&request.body, "query"))
                    }
                };
                let Some(query) = query else {
                    return Ok(Response::refusal(
                        400,
                        "this endpoint is read-only, and takes a `query`",
                    ));
                };
                if ["default-graph-uri", "named-graph-uri"].iter().any(|name| {
                    field(&request.query, name)
                        .or_else(|| field(&request.body, name))
                        .is_some()
                }) {
                    return Ok(Response::refusal(
                        400,
                        "choose graphs in the query, with FROM or GRAPH",
                    ));
                }
                let (media_type, body) = build()?.store.answer(
                    &query,
                    request.header("accept").unwrap_or_default(),
                    QUERY_TIME_LIMIT,
                )?;
                Response::ok(media_type, body)
            }
            ("GET", "policy.xml") => {
                Response::ok("application/xacml+xml", build()?.export(Format::Xacml)?)
            }
            ("GET", "report.html") => Response::ok("text/html; charset=utf-8", build()?.report()?),
            ("GET", name)
                if let Some(file) =
                    ASSETS.get_file(if name.is_empty() { "index.html" } else { name }) =>
            {
                let media_type = match name.rsplit('.').next() {
                    Some("js") => "text/javascript; charset=utf-8",
                    Some("css") => "text/css; charset=utf-8",
                    Some("svg") => "image/svg+xml",
                    _ => "text/html; charset=utf-8",
                };
                Response::ok(media_type, file.contents())
            }
            _ => Response::refusal(404, "there is no such path, or it takes another method"),
        })
    }
}
