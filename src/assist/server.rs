//! A client for any chat server with OpenAI's API.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::http::{self, Credentials};

const ATTEMPTS: u32 = 5;
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// A local model on a CPU may take this long over one task.
const TIME_LIMIT: Duration = Duration::from_secs(1200);

/// Where the user's language model answers.
#[derive(Debug)]
pub struct ModelServer {
    url: String,
    model: String,
    credentials: Option<Credentials>,
    pub(crate) requests_at_once: NonZeroUsize,
    /// Cleared once the server refuses a request with `response_format`, and takes it without.
    has_structured_output: AtomicBool,
}

/// What came back for one task.
pub enum Reply {
    Text(String),
    /// It was cut off, empty or refused, or the server kept failing. The reason is for the user.
    Unanswered(String),
}

impl ModelServer {
    /// A few at once keep a server busy without flooding it.
    pub const REQUESTS_AT_ONCE: NonZeroUsize = NonZeroUsize::new(4).unwrap();

    /// `endpoint` is the base of the API, such as `http://localhost:8080/v1`.
    pub fn new(endpoint: &str, model: &str) -> Result<Self> {
        let uri = endpoint
            .parse::<ureq::http::Uri>()
            .ok()
            .filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let uri = uri.ok_or_else(|| {
            Error::Usage("the endpoint is an address such as http://localhost:8080/v1".into())
        })?;
        let (base, query) = endpoint.split_at(endpoint.find('?').unwrap_or(endpoint.len()));
        let base = base
            .trim_end_matches('/')
            .trim_end_matches("/chat/completions");
        let version = if uri.path() == "/" { "/v1" } else { "" };
        Ok(Self {
            url: format!("{base}{version}/chat/completions{query}"),
            model: model.into(),
            credentials: None,
            requests_at_once: Self::REQUESTS_AT_ONCE,
            has_structured_output: AtomicBool::new(true),
        })
    }

    /// Sends this key as a bearer token. It is never printed or stored.
    #[must_use]
    pub fn with_key(self, key: &str) -> Self {
        Self {
            credentials: Some(Credentials::bearer(key)),
            ..self
        }
    }

    /// Keeps no more requests than this open.
    #[must_use]
    pub fn with_requests_at_once(self, requests_at_once: NonZeroUsize) -> Self {
        Self {
            requests_at_once,
            ..self
        }
    }

    /// The address that receives the documents' text, without anything secret.
    pub fn address(&self) -> &str {
        http::shown(&self.url)
    }

    pub(crate) fn model(&self) -> &str {
        &self.model
    }

    /// `turns` are the user's and the model's by turns. It fails where asking about another task would fail too.
    pub(crate) fn ask(&self, turns: &[&str]) -> Result<Reply> {
        let (mut attempt, mut last) = (0, String::new());
        let mut is_structured = self.has_structured_output.load(Ordering::Relaxed);
        while attempt < ATTEMPTS {
            let mut pause = Duration::from_millis(500 << attempt);
            match self.post(turns, is_structured) {
                Ok((200, _, body)) => {
                    self.has_structured_output
                        .fetch_and(is_structured, Ordering::Relaxed);
                    return Ok(self.reply(&body));
                }
                // The cause may be another, such as a task that is too long.
                Ok((400 | 422 | 501, ..)) if is_structured => {
                    is_structured = false;
                    continue;
                }
                Ok((status @ (408 | 429 | 500..), wait, body)) => {
                    last = self.refusal(status, &body);
                    pause = wait.unwrap_or(pause);
                }
                Ok((status @ (400 | 413 | 422), _, body)) => {
                    return Ok(Reply::Unanswered(self.refusal(status, &body)));
                }
                Ok((status, _, body)) => {
                    return Err(self.failure(&format!(
                        "{}; check the endpoint, the model's name and the key",
                        self.refusal(status, &body)
                    )));
                }
                Err(ureq::Error::Timeout(_)) => {
                    return Ok(Reply::Unanswered("the server took too long".into()));
                }
                Err(ureq::Error::Io(error))
                    if error.kind() != std::io::ErrorKind::ConnectionRefused =>
                {
                    last = error.to_string()
                }
                Err(error) => {
                    return Err(self.failure(&format!("{error}; check that the server is running")));
                }
            }
            attempt += 1;
            if attempt < ATTEMPTS {
                std::thread::sleep(pause.min(LONGEST_PAUSE));
            }
        }
        Ok(Reply::Unanswered(last))
    }

    /// The status, how long the server asks us to wait, and the body.
    fn post(
        &self,
        turns: &[&str],
        is_structured: bool,
    ) -> Result<(u16, Option<Duration>, String), ureq::Error> {
        let roles = ["user", "assistant"].into_iter().cycle();
        let mut messages: Vec<Value> = roles
            .zip(turns)
            .map(|(role, content)| json!({"role": role, "content": content}))
            .collect();
        let mut body = json!({"model": self.model});
        if is_structured {
            messages.insert(0, json!({"role": "system", "content": "Give the lines of your answer, `end` included, as the JSON object {\"lines\": [...]}."}));
            let lines = json!({"type": "array", "items": {"type": "string"}});
            let schema = json!({"type": "object", "properties": {"lines": lines}, "required": ["lines"], "additionalProperties": false});
            body["response_format"] = json!({"type": "json_schema", "json_schema": {"name": "answer", "strict": true, "schema": schema}});
        }
        body["messages"] = messages.into();
        let mut request = http::agent(&self.url, TIME_LIMIT)
            .post(&self.url)
            .content_type("application/json");
        if let Some(credentials) = &self.credentials {
            request = request.header("Authorization", credentials.header());
        }
        let mut response = request.send(body.to_string())?;
        let wait = response
            .headers()
            .get("retry-after")
            .and_then(|seconds| seconds.to_str().ok()?.parse().ok());
        Ok((
            response.status().as_u16(),
            wait.map(Duration::from_secs),
            response.body_mut().read_to_string()?,
        ))
    }

    fn reply(&self, body: &str) -> Reply {
        let body: Value = serde_json::from_str(body).unwrap_or_default();
        let choice = &body["choices"][0];
        // A reasoning model may think aloud first.
        let content = choice["message"]["content"]
            .as_str()
            .and_then(|content| content.rsplit("</think>").next())
            .unwrap_or_default();
        let unanswered = |reason: &str| Reply::Unanswered(reason.into());
        match choice["finish_reason"].as_str() {
            Some("length") => unanswered(
                "the reply was cut off; give the model a longer context, or let the server generate more tokens",
            ),
            Some("content_filter") => unanswered("the model refused"),
            _ if choice["message"]["refusal"].is_string() => unanswered("the model refused"),
            _ if content.trim().is_empty() => unanswered("the reply was empty"),
            _ => Reply::Text(
                self.hidden(&structured_lines(content).unwrap_or_else(|| content.into())),
            ),
        }
    }

    fn hidden(&self, text: &str) -> String {
        self.credentials
            .as_ref()
            .map_or_else(|| text.into(), |credentials| credentials.hide_in(text))
    }

    fn refusal(&self, status: u16, body: &str) -> String {
        let parsed: Value = serde_json::from_str(body).unwrap_or_default();
        let message = self.hidden(
            parsed["error"]["message"]
                .as_str()
                .or(parsed["error"].as_str())
                .unwrap_or(body),
        );
        format!(
            "the server answered {status}: {}",
            message.chars().take(200).collect::<String>()
        )
    }

    fn failure(&self, cause: &str) -> Error {
        Error::input(self.address(), cause)
    }
}

/// Whole JSON shows that the reply was not cut off, whether or not it says `end`.
fn structured_lines(content: &str) -> Option<String> {
    let parsed: Value = serde_json::from_str(content).ok()?;
    let lines = parsed["lines"]
        .as_array()
        .filter(|lines| !lines.is_empty())?
        .iter()
        .map(Value::as_str);
    Some(
        lines
            .chain([Some("end")])
            .collect::<Option<Vec<_>>>()?
            .join("\n"),
    )
}
