//! Fortran as constructs.

use tree_sitter::Node;

use super::construct::{ByteRange, Construct, DEEPEST, LoopHeader, SyntaxKind, Variable, children, words};

#[derive(Clone, Copy)]
struct FortranReader<'a> {
    text: &'a str,
    depth: usize,
}

pub(super) fn read(root: Node, text: &str) -> Construct {
    FortranReader { text, depth: 0 }.read(root)
}

/// Rewrites fixed form as free form, with every byte of code left at its offset.
pub(super) fn free_form(text: &str) -> String {
    let (mut free, mut code_end) = (String::with_capacity(text.len()), 0);
    for line in text.split_inclusive('\n') {
        let mark = match line.as_bytes() {
            [b' ', b' ', b' ', b' ', b' ', mark, ..] if mark.is_ascii_graphic() && *mark != b'0' => Some(6),
            [b'\t', b'1'..=b'9', ..] => Some(2),
            _ => None,
        };
        let start = free.len();
        if let Some(mark) = mark {
            free.truncate(code_end);
            free.push_str(&" ".repeat(start + mark - code_end));
            free.push_str(&line[mark..]);
        } else if line.starts_with(['c', 'C', '*']) || line.trim_start().starts_with('!') || line.trim().is_empty() {
            free.push_str(&" ".repeat(line.len() - 1));
            free.push('\n');
            continue;
        } else {
            free.push_str(line);
        }
        let comment = free[start..].find(['!', '\'', '"']).filter(|&at| free[start + at..].starts_with('!'));
        code_end = start + comment.unwrap_or(line.len() - 1);
    }
    free
}

impl FortranReader<'_> {
    fn read(self, node: Node) -> Construct {
        let deeper = Self { depth: self.depth + 1, ..self };
        match self.depth < DEEPEST {
            true => deeper.known(node).unwrap_or_else(|| deeper.with_children(SyntaxKind::Opaque, node)),
            false => Construct::new(SyntaxKind::Opaque, self.span(node), "", Vec::new()),
        }
    }

    /// Some statements take their line end with them.
    fn span(self, node: Node) -> ByteRange {
        node.start_byte()..node.start_byte() + self.text.get(node.byte_range()).unwrap_or_default().trim_end().len()
    }

    fn word(self, node: Node) -> String {
        self.text.get(self.span(node)).unwrap_or_default().to_ascii_lowercase()
    }

    fn with_children(self, form: SyntaxKind, node: Node) -> Construct {
        Construct::new(form, self.span(node), "", self.statements(&children(node)))
    }

    /// Without labels, ends and `continue`, which do nothing.
    fn statements(self, nodes: &[Node]) -> Vec<Construct> {
        let is_idle = |it: &&Node| {
            it.kind().starts_with("end_")
                || it.kind().contains("label")
                || it.kind() == "implicit_statement"
                || (it.kind() == "keyword_statement" && self.word(**it) == "continue")
        };
        nodes.iter().filter(|it| !is_idle(it)).map(|&it| self.read(it)).collect()
    }

    fn known(self, node: Node) -> Option<Construct> {
        let field = |name: &str| node.child_by_field_name(name);
        let part = |name: &str| Some(self.read(field(name)?));
        let new = |form, word: String, parts| Construct::new(form, self.span(node), word, parts);
        Some(match node.kind() {
            "subroutine" | "function" | "program" => self.procedure(node)?,
            _ if node.has_error() => return None,
            "number_literal" => new(SyntaxKind::Number, self.word(node), Vec::new()),
            "identifier" => new(SyntaxKind::Name, self.word(node), Vec::new()),
            "boolean_literal" | "string_literal" => new(SyntaxKind::Other, self.word(node), Vec::new()),
            "argument_list" | "array_literal" | "complex_literal" => self.with_children(SyntaxKind::Other, node),
            "extent_specifier" => Construct { word: ":".into(), ..self.with_children(SyntaxKind::Other, node) },
            "keyword_argument" => new(SyntaxKind::Other, "=".into(), vec![part("value")?]),
            "parenthesized_expression" => self.with_children(SyntaxKind::Group, node),
            "derived_type_member_expression" => {
                let parts = children(node);
                new(SyntaxKind::Member, self.word(*parts.last()?), vec![self.read(parts[0])])
            }
            "call_expression" => {
                let [called, arguments] = <[Construct; 2]>::try_from(self.statements(&children(node))).ok()?;
                new(SyntaxKind::Call, called.word.clone(), [called].into_iter().chain(arguments.parts).collect())
            }
            "unary_expression" | "math_expression" | "relational_expression" | "logical_expression" => {
                let parts = self.statements(&children(node));
                let operator = field("operator").map_or("-".into(), |it| self.word(it));
                let operator = match operator.as_str() {
                    ".lt." | ".le." => "<".into(),
                    ".gt." | ".ge." => ">".into(),
                    _ => operator,
                };
                let form = [SyntaxKind::Unary, SyntaxKind::Binary].get(parts.len().checked_sub(1)?)?.clone();
                new(form, operator, parts)
            }
            "assignment_statement" => new(SyntaxKind::Assign, "=".into(), vec![part("left")?, part("right")?]),
            "variable_declaration" | "variable_modification" | "common_statement" | "variable_group" => {
                new(SyntaxKind::Sequence, String::new(), self.declarations(node))
            }
            "block_construct" => self.with_children(SyntaxKind::Block, node),
            "if_statement" => self.branches(node)?,
            "do_loop" => self.do_loop(node)?,
            "keyword_statement" => match self.without_own_name(node).as_str() {
                "cycle" => new(SyntaxKind::Skip, String::new(), Vec::new()),
                "exit" => new(SyntaxKind::Break, String::new(), Vec::new()),
                "return" => new(SyntaxKind::Return, String::new(), Vec::new()),
                _ => return None,
            },
            _ => return None,
        })
    }

    /// `cycle rows` is a plain `cycle` where `rows` is the nearest loop.
    fn without_own_name(self, jump: Node) -> String {
        let nearest = std::iter::successors(jump.parent(), Node::parent).find(|it| it.kind() == "do_loop");
        let own = nearest.and_then(|it| words(self.text.get(it.byte_range())?).next());
        let text = self.word(jump);
        Vec::from_iter(words(&text).filter(|word| !own.is_some_and(|own| own.eq_ignore_ascii_case(word)))).join(" ")
    }

    fn procedure(self, node: Node) -> Option<Construct> {
        let all = children(node);
        let (opening, rest) = all.split_first().filter(|(it, _)| it.kind() == format!("{}_statement", node.kind()))?;
        let named = |kind| children(*opening).into_iter().find(|it| it.kind() == kind).map(|it| self.word(it));
        let name = named("name")?;
        // The caller sees the result as it sees the parameters. It stands first.
        let result = named("function_result").and_then(|it| words(&it).nth(1).map(str::to_owned));
        let parameters = named("parameters").unwrap_or_default();
        let names = [result.unwrap_or(name.clone())].into_iter().chain(words(&parameters).map(str::to_owned));
        Some(Construct::new(SyntaxKind::Function(names.collect()), self.span(node), name, self.statements(rest)))
    }

    fn declarations(self, node: Node) -> Vec<Construct> {
        let is_type = |it: &Node| it.kind().contains("type") || it.kind() == "procedure";
        let (types, declarators): (Vec<Node>, Vec<Node>) = children(node).into_iter().partition(is_type);
        let type_name = Vec::from_iter(types.iter().map(|&it| self.word(it))).join(", ");
        let declare = |declarator: Node| {
            if declarator.kind() == "variable_group" {
                return self.declarations(declarator);
            }
            let name = self.word(declarator.child_by_field_name("left").unwrap_or(declarator));
            let extent = (name.contains('(') || type_name.contains("dimension")).then(String::new);
            // A variable with a first value keeps its value from call to call.
            let value = declarator.child_by_field_name("right").map(|it| self.read(it));
            let type_name = format!("{type_name}{}", if value.is_some() { ", save" } else { "" });
            let form = SyntaxKind::Declare(Variable { type_name, extent, ..Variable::default() }.into());
            vec![Construct::new(form, self.span(declarator), words(&name).next().unwrap_or(""), Vec::from_iter(value))]
        };
        declarators.into_iter().flat_map(declare).collect()
    }

    fn branches(self, node: Node) -> Option<Construct> {
        let (clauses, own): (Vec<Node>, Vec<Node>) =
            children(node).into_iter().partition(|it| it.kind().starts_with("else"));
        let branch = |nodes: &[Node], start: usize, other: Option<Construct>| {
            let mut statements = self.statements(nodes).into_iter();
            let condition = statements.next()?;
            let end = other.as_ref().map_or(self.span(node).end, |it| it.span.start);
            let block = Construct::new(SyntaxKind::Block, condition.span.end..end, "", statements.collect());
            let parts = [condition, block].into_iter().chain(other).collect();
            Some(Construct::new(SyntaxKind::If, start..self.span(node).end, "", parts))
        };
        let mut other = None;
        for &clause in clauses.iter().rev().filter(|_| clauses.len() < DEEPEST) {
            other = Some(match clause.kind() {
                "else_clause" => self.with_children(SyntaxKind::Block, clause),
                _ => branch(&children(clause), clause.start_byte(), other)?,
            });
        }
        branch(&own, node.start_byte(), other).filter(|_| clauses.len() < DEEPEST)
    }

    fn do_loop(self, node: Node) -> Option<Construct> {
        let all = children(node);
        let position = all.iter().position(|it| it.kind() == "do_statement")?;
        let (span, end) = (self.span(node), *all.last()?);
        let mut body = Construct::new(
            SyntaxKind::Block,
            all[position].end_byte()..span.end,
            "",
            self.statements(&all[position + 1..]),
        );
        let shares_end = children(end).iter().any(|it| it.kind() == "do_label_virtual");
        end_with(&mut body, self.statements(&children(end)), span.end);
        let control = children(all[position]).into_iter().find(|it| !it.kind().contains("label"));
        let Some(control) = control.filter(|it| it.kind() == "loop_control_expression") else {
            // The indices of `do concurrent` are not read, so it stays opaque.
            let test = control.map(|it| {
                self.with_children(
                    if it.kind() == "while_statement" { SyntaxKind::Other } else { SyntaxKind::Opaque },
                    it,
                )
            });
            return Some(Construct::new(SyntaxKind::While, span, "", test.into_iter().chain([body]).collect()));
        };
        let mut parts = self.statements(&children(control));
        parts.extend((parts.len() == 3).then(|| Construct::implied("1")));
        let [index, first, limit, step] = <[Construct; 4]>::try_from(parts).ok()?;
        let header = LoopHeader { span: self.span(control), comparison: "<=".into(), shares_end, index_type: None };
        Some(Construct::new(SyntaxKind::Loop(header.into()), span, index.word, vec![first, limit, step, body]))
    }
}

/// The numbered statement that ends several loops belongs to the innermost of them.
fn end_with(body: &mut Construct, statements: Vec<Construct>, end: usize) {
    body.span.end = end;
    match body.parts.last_mut().filter(|it| it.header().is_some_and(|it| it.shares_end)) {
        Some(inner) => {
            inner.span.end = end;
            end_with(&mut inner.parts[3], statements, end);
        }
        None => body.parts.extend(statements),
    }
}
