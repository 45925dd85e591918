//! One HTTP request and its response, within limits of size and time.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

const LONGEST_HEAD: u64 = 64 << 10;
const LONGEST_BODY: u64 = 1 << 20;
const PATIENCE: Duration = Duration::from_secs(10);

const SAFEGUARDS: &str = "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nReferrer-Policy: same-origin\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\nConnection: close\r\n\
    Content-Security-Policy: default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'\r\n";

pub struct Request {
    pub method: String,
    pub path: String,
    pub query: String,
    /// With names in lower case.
    headers: Vec<(String, String)>,
    pub body: String,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, value)| value.as_str())
    }
}

/// A field of a query string or a form.
pub fn field(form: &str, name: &str) -> Option<String> {
    let value = form
        .split('&')
        .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))?;
    Some(
        percent_encoding::percent_decode_str(&value.replace('+', " "))
            .decode_utf8_lossy()
            .into(),
    )
}

pub struct Response {
    pub status: u16,
    pub media_type: &'static str,
    pub body: Vec<u8>,
}

impl Response {
    pub fn ok(media_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status: 200,
            media_type,
            body: body.into(),
        }
    }

    pub fn json(value: &impl serde::Serialize) -> Self {
        Self::ok(
            "application/json",
            serde_json::to_vec(value).expect("plain data serialises"),
        )
    }

    pub fn refusal(status: u16, cause: impl std::fmt::Display) -> Self {
        Self {
            status,
            ..Self::json(&serde_json::json!({"message": cause.to_string()}))
        }
    }
}

fn read(mut stream: &TcpStream) -> Result<Request, Response> {
    let (mut reader, mut head) = (BufReader::new(stream).take(LONGEST_HEAD), Vec::new());
    while !head.ends_with(b"\r\n\r\n") {
        if reader.read_until(b'\n', &mut head).unwrap_or(0) == 0 {
            return Err(Response::refusal(
                if reader.limit() == 0 { 431 } else { 400 },
                "the request's head is too long or cut off",
            ));
        }
    }
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut parsed = httparse::Request::new(&mut headers);
    parsed
        .parse(&head)
        .map_err(|error| Response::refusal(400, error))?;
    let target = parsed.path.unwrap_or_default();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let mut request = Request {
        method: parsed.method.unwrap_or_default().into(),
        path: path.into(),
        query: query.into(),
        headers: parsed
            .headers
            .iter()
            .map(|each| {
                (
                    each.name.to_lowercase(),
                    String::from_utf8_lossy(each.value).into(),
                )
            })
            .collect(),
        body: String::new(),
    };
    let length = request
        .header("content-length")
        .map_or(Ok(0), str::parse::<u64>)
        .map_err(|error| Response::refusal(400, error))?;
    if request.header("transfer-encoding").is_some() {
        return Err(Response::refusal(
            411,
            "send the body with a Content-Length",
        ));
    } else if length > LONGEST_BODY {
        return Err(Response::refusal(
            413,
            format!("a request may have at most {LONGEST_BODY} bytes"),
        ));
    } else if request.header("expect").is_some() {
        let _ = stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
    }
    reader.set_limit(length);
    match reader.read_to_string(&mut request.body) {
        Ok(count) if count as u64 == length => Ok(request),
        _ => Err(Response::refusal(
            400,
            "the body is cut off, or is not UTF-8",
        )),
    }
}

pub fn exchange(
    mut stream: TcpStream,
    respond: impl FnOnce(&Request) -> Response,
) -> std::io::Result<()> {
    stream
        .set_read_timeout(Some(PATIENCE))
        .and_then(|()| stream.set_write_timeout(Some(PATIENCE)))?;
    let Response {
        status,
        media_type,
        body,
    } = read(&stream).map_or_else(|refusal| refusal, |request| respond(&request));
    let reason = ureq::http::StatusCode::from_u16(status)
        .ok()
        .and_then(|status| status.canonical_reason())
        .unwrap_or_default();
    let head = format!(
        "HTTP/1.1 {status} {reason}\r\nContent-Type: {media_type}\r\nContent-Length: {}\r\n{SAFEGUARDS}\r\n",
        body.len()
    );
    stream.write_all(&[head.as_bytes(), &body].concat())?;
    // Closing with a refused body unread would reset the connection before the client has the answer.
    stream.shutdown(std::net::Shutdown::Write)?;
    std::io::copy(&mut stream.take(8 * LONGEST_BODY), &mut std::io::sink()).map(drop)
}
