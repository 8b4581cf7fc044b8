//! Reads MAQAO's Lua files as data: assignments of literals. Nothing is executed.

use serde_json::{Map, Value};

use crate::read::limits;
use crate::support::error::{Error, Result};

/// An object with a member for each assignment, under the text to the left of its `=`.
pub(crate) fn parse(text: &str) -> Result<Value> {
    let mut parser = Parser { rest: text };
    parser.assignments().map_err(|error| error.at_offset(text, text.len() - parser.rest.len()))
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn assignments(&mut self) -> Result<Value> {
        let mut members = Map::new();
        while self.has_more() {
            let name = self.take_while(|c| !matches!(c, '=' | '\n')).trim();
            self.expect("=")?;
            members.insert(name.to_owned(), self.value(0)?);
            self.eat(";");
        }
        Ok(members.into())
    }

    fn value(&mut self, depth: usize) -> Result<Value> {
        limits::check_nesting(depth)?;
        if self.eat("{") {
            return self.table(depth);
        }
        if self.eat("[[") {
            return Ok(self.take_until("]]")?.into());
        }
        if let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.eat(quote)) {
            return self.string(quote.as_bytes()[0]);
        }
        match self.take_while(|c| c.is_ascii_alphanumeric() || "+-._".contains(c)) {
            "" => Err(Error::new("expected a Lua value")),
            word @ ("true" | "false") => Ok((word == "true").into()),
            word => Ok(word.parse::<f64>().map_or(Value::Null, Value::from)),
        }
    }

    /// An array if no entry has a key.
    fn table(&mut self, depth: usize) -> Result<Value> {
        let (mut items, mut members) = (Vec::new(), Map::new());
        while !self.eat("}") {
            match self.key(depth)? {
                Some(key) => drop(members.insert(key, self.value(depth + 1)?)),
                None => items.push(self.value(depth + 1)?),
            }
            if !self.eat(",") && !self.eat(";") && !self.rest.starts_with('}') {
                return Err(Error::new("expected `,` or `}`"));
            }
        }
        Ok(if members.is_empty() { items.into() } else { members.into() })
    }

    fn key(&mut self, depth: usize) -> Result<Option<String>> {
        let start = self.rest;
        if !start.starts_with("[[") && self.eat("[") {
            let key = self.value(depth + 1)?;
            self.expect("]")?;
            self.expect("=")?;
            return Ok(Some(key.as_str().map_or_else(|| key.to_string(), str::to_owned)));
        }
        let name = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_');
        if !name.is_empty() && self.eat("=") {
            return Ok(Some(name.to_owned()));
        }
        self.rest = start;
        Ok(None)
    }

    fn string(&mut self, quote: u8) -> Result<Value> {
        let mut text = String::new();
        loop {
            text.push_str(self.take_while(|c| c != '\\' && c != char::from(quote)));
            let mut chars = self.rest.chars();
            match (chars.next(), chars.clone().next()) {
                (Some('\\'), Some(escaped)) => text.push(match escaped {
                    'n' => '\n',
                    't' => '\t',
                    'r' => '\r',
                    other => other,
                }),
                (Some('\\') | None, _) => return Err(Error::new("a string never ends")),
                (Some(_), _) => {
                    self.rest = chars.as_str();
                    return Ok(text.into());
                }
            }
            chars.next();
            self.rest = chars.as_str();
        }
    }

    /// Passes over white space and comments.
    fn has_more(&mut self) -> bool {
        loop {
            self.rest = self.rest.trim_start();
            let Some(comment) = self.rest.strip_prefix("--") else { return !self.rest.is_empty() };
            self.rest =
                comment.split_once(if comment.starts_with("[[") { "]]" } else { "\n" }).map_or("", |(_, rest)| rest);
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.has_more();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(Error::new(format!("expected `{token}`"))) }
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn take_until(&mut self, end: &str) -> Result<&'a str> {
        let (taken, rest) = self.rest.split_once(end).ok_or_else(|| Error::new(format!("expected `{end}`")))?;
        self.rest = rest;
        Ok(taken)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::parse;

    #[test]
    fn reads_literals() {
        let text =
            "-- note\na.b[\"c\"] = 1.5\nt = { s = \"x\\n\\\"y\\\"\", ['k'] = { true, nil, [[z]], }, n = -nan; e = {} }";
        let expected =
            json!({ "a.b[\"c\"]": 1.5, "t": { "s": "x\n\"y\"", "k": [true, null, "z"], "n": null, "e": [] } });
        assert_eq!(parse(text), Ok(expected));
    }

    #[test]
    fn refuses_code_and_deep_nesting() {
        assert_eq!(parse("a = 1\nb = os.execute('ls')").unwrap_err().line, Some(2));
        assert!(parse(&format!("a = {}", "{".repeat(100_000))).unwrap_err().cause.contains("limit of 100"));
    }
}
