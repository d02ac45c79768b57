//! Reading the editor's messages. Each is a `Content-Length` header, an empty line and some JSON.

use std::io::{self, BufRead, Read};

use anyhow::{Context, anyhow};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

const MESSAGE_LIMIT: u64 = 1 << 20;
const HEADER_LIMIT: u64 = 1024;
const LENGTH: &str = "content-length:";

/// Something that the editor has asked for.
#[derive(Debug, Default, Deserialize)]
pub(crate) struct Request {
    pub(crate) seq: u32,
    pub(crate) command: String,
    #[serde(default)]
    arguments: Value,
}

impl Request {
    /// Its arguments. Editors write "none" in three ways.
    pub(crate) fn arguments<T: DeserializeOwned>(&self) -> anyhow::Result<T> {
        let arguments = if self.arguments.is_null() { &json!({}) } else { &self.arguments };
        T::deserialize(arguments)
            .with_context(|| format!("the arguments of `{}` are wrong", self.command))
    }
}

/// A request; or else as much of it as could be read, and what is wrong.
pub(crate) type Message = Result<Request, (Request, anyhow::Error)>;

/// The next message, unless the input has ended.
pub(crate) fn read(input: &mut impl BufRead) -> Option<Message> {
    let unreadable = |error| Some(Err((Request::default(), error)));
    let Some(length) = read_headers(input)? else {
        return unreadable(anyhow!("a message must start with Content-Length and a number"));
    };
    if length > MESSAGE_LIMIT {
        // What is left of it is passed over in the search for the next header.
        return unreadable(anyhow!("a message may have {MESSAGE_LIMIT} bytes"));
    }
    let mut body = vec![0; length as usize];
    input.read_exact(&mut body).ok()?;
    let message: Value = match serde_json::from_slice(&body) {
        Ok(message) => message,
        Err(error) => return unreadable(anyhow!("the message is not JSON: {error}")),
    };
    let request = Request::deserialize(&message).ok().filter(|_| message["type"] == "request");
    Some(request.ok_or_else(|| {
        let seq = u32::deserialize(&message["seq"]).unwrap_or(0);
        let command = message["command"].as_str().unwrap_or_default().into();
        let error = anyhow!("a message must have the type `request`, a `seq` and a `command`");
        (Request { seq, command, arguments: Value::Null }, error)
    }))
}

/// Reads up to an empty line. Gives the length, if there was one.
fn read_headers(input: &mut impl BufRead) -> Option<Option<u64>> {
    let (mut length, mut has_headers) = (None, false);
    let mut line = Vec::new();
    loop {
        // A header can follow a broken message on the same line.
        let is_cut = !line.is_empty() && !line.ends_with(b"\n");
        line.drain(..if is_cut { line.len().saturating_sub(64) } else { line.len() });
        let read: io::Result<usize> = input.take(HEADER_LIMIT).read_until(b'\n', &mut line);
        read.ok().filter(|&count| count > 0)?;
        let text = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = text.rsplit_once(LENGTH) {
            length = number.trim().parse().ok();
        }
        match text.trim() {
            "" if has_headers => return Some(length),
            "" => {}
            _ => has_headers = true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOOD: &str = r#"{"seq":7,"type":"request","command":"threads"}"#;

    fn framed(body: &str) -> String {
        format!("Content-Length: {}\r\n\r\n{body}", body.len())
    }

    fn read_all(mut bytes: &[u8]) -> Vec<Message> {
        std::iter::from_fn(|| read(&mut bytes)).collect()
    }

    #[test]
    fn a_broken_message_is_an_error_and_the_next_is_read() {
        let broken = [
            framed("{"),
            framed("[]"),
            framed(r#"{"seq":1,"type":"event","command":"x"}"#),
            format!("Content-Length: many\r\n\r\n{GOOD}"),
            format!("Content-Length: 99999999999\r\n\r\n{}", "x".repeat(5100)),
            format!("Length: 3\r\n\r\n{GOOD}"),
        ];
        for text in broken {
            let messages = read_all((text.clone() + &framed(GOOD)).as_bytes());
            assert!(matches!(&messages[..], [Err(_), Ok(Request { seq: 7, .. })]), "{text}");
        }
    }

    #[test]
    fn reading_recovers_from_any_damaged_byte() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut bytes = framed(GOOD).into_bytes();
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
            // A length with a third digit takes in several messages.
            bytes.extend(framed(GOOD).repeat(16).bytes());
            let messages = read_all(&bytes);
            assert!(matches!(messages.last(), Some(Ok(Request { seq: 7, .. }))), "{bytes:?}");
        }
    }
}
