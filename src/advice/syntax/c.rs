//! C and C++ as constructs.

use tree_sitter::Node;

use super::construct::{ByteRange, Construct, DEEPEST, LoopHeader, SyntaxKind, THIS, Variable, children};

#[derive(Clone, Copy)]
struct CReader<'a> {
    text: &'a str,
    depth: usize,
}

pub(super) fn read(root: Node, text: &str) -> Construct {
    CReader { text, depth: 0 }.read(root)
}

impl<'a> CReader<'a> {
    fn read(self, node: Node) -> Construct {
        let deeper = Self { depth: self.depth + 1, ..self };
        match self.depth < DEEPEST {
            true => deeper.known(node).unwrap_or_else(|| deeper.with_children(SyntaxKind::Opaque, node)),
            false => Construct::new(SyntaxKind::Opaque, node.byte_range(), "", Vec::new()),
        }
    }

    fn text(self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn with_children(self, form: SyntaxKind, node: Node) -> Construct {
        Construct::new(form, node.byte_range(), "", children(node).into_iter().map(|it| self.read(it)).collect())
    }

    fn known(self, node: Node) -> Option<Construct> {
        let field = |name: &str| node.child_by_field_name(name);
        let part = |name: &str| Some(self.read(field(name)?));
        let text_of = |name: &str| Some(self.text(field(name)?));
        let new = |form, word: &str, parts| Construct::new(form, node.byte_range(), word, parts);
        Some(match node.kind() {
            "function_definition" => self.function(node)?,
            "compound_statement" => self.with_children(SyntaxKind::Block, node),
            _ if node.has_error() => return None,
            "number_literal" => new(SyntaxKind::Number, self.text(node), Vec::new()),
            "identifier" | "this" => new(SyntaxKind::Name, self.text(node), Vec::new()),
            "qualified_identifier" | "template_function" => Construct { span: node.byte_range(), ..part("name")? },
            "true" | "false" | "null" | "char_literal" | "string_literal" | "sizeof_expression" => {
                new(SyntaxKind::Other, self.text(node), Vec::new())
            }
            "initializer_list" | "argument_list" => self.with_children(SyntaxKind::Other, node),
            "conditional_expression" => Construct { word: "?".into(), ..self.with_children(SyntaxKind::Other, node) },
            "parenthesized_expression" | "condition_clause" => self.with_children(SyntaxKind::Group, node),
            "expression_statement" | "comma_expression" => self.with_children(SyntaxKind::Sequence, node),
            "subscript_expression" => {
                let subscripts = field("indices").map(children).or_else(|| Some(vec![field("index")?]))?;
                let parts = [field("argument")?].into_iter().chain(subscripts);
                new(SyntaxKind::Index, "", parts.map(|it| self.read(it)).collect())
            }
            "field_expression" if text_of("argument")? == "this" => {
                new(SyntaxKind::Name, text_of("field")?, Vec::new())
            }
            "field_expression" => new(SyntaxKind::Member, text_of("field")?, vec![part("argument")?]),
            "pointer_expression" if text_of("operator")? == "*" => match part("argument")?.bare() {
                sum if sum.is(SyntaxKind::Binary, "+") => new(SyntaxKind::Index, "", sum.parts.clone()),
                pointer => new(SyntaxKind::Index, "", vec![pointer.clone(), Construct::implied("0")]),
            },
            "pointer_expression" | "unary_expression" => {
                new(SyntaxKind::Unary, text_of("operator")?, vec![part("argument")?])
            }
            "binary_expression" => new(SyntaxKind::Binary, text_of("operator")?, vec![part("left")?, part("right")?]),
            "assignment_expression" => {
                new(SyntaxKind::Assign, text_of("operator")?, vec![part("left")?, part("right")?])
            }
            "update_expression" => {
                let operator = if text_of("operator")? == "++" { "+=" } else { "-=" };
                new(SyntaxKind::Assign, operator, vec![part("argument")?, Construct::implied("1")])
            }
            "cast_expression" => new(SyntaxKind::Cast, text_of("type")?, vec![part("value")?]),
            "call_expression" => {
                let (called, arguments) = (field("function")?, part("arguments")?.parts);
                if arguments.len() == 1 && (called.kind() == "primitive_type" || self.text(called).contains("_cast<")) {
                    return Some(new(SyntaxKind::Cast, self.text(called), arguments));
                }
                let called = match self.text(called) {
                    "(*this)" => Construct::new(SyntaxKind::Name, called.byte_range(), THIS, Vec::new()),
                    _ => self.read(called),
                };
                new(SyntaxKind::Call, &called.word.clone(), [called].into_iter().chain(arguments).collect())
            }
            "declaration" | "field_declaration" | "parameter_declaration" | "type_definition" => {
                let mut cursor = node.walk();
                let declared = node.children_by_field_name("declarator", &mut cursor).map(|it| self.declare(node, it));
                let fields = field("type").filter(|it| it.child_by_field_name("body").is_some());
                new(SyntaxKind::Sequence, "", fields.map(|it| self.read(it)).into_iter().chain(declared).collect())
            }
            "alias_declaration" => {
                let variable = Variable { type_name: text_of("type")?.into(), ..Variable::default() };
                new(SyntaxKind::Declare(variable.into()), text_of("name")?, Vec::new())
            }
            "if_statement" => {
                let other = field("alternative").and_then(|it| children(it).pop()).map(|it| self.block(it));
                let parts = [part("condition")?, self.block(field("consequence")?)];
                new(SyntaxKind::If, "", parts.into_iter().chain(other).collect())
            }
            "for_statement" => match self.counted(node) {
                Some(counted) => over_iterator(&counted).unwrap_or(counted),
                None => self.with_children(SyntaxKind::While, node),
            },
            "for_range_loop" => self.over_container(node)?,
            "while_statement" | "do_statement" => self.with_children(SyntaxKind::While, node),
            "continue_statement" => new(SyntaxKind::Skip, "", Vec::new()),
            "break_statement" => new(SyntaxKind::Break, "", Vec::new()),
            "return_statement" => self.with_children(SyntaxKind::Return, node),
            _ => return None,
        })
    }

    fn block(self, node: Node) -> Construct {
        match self.read(node) {
            block if block.form == SyntaxKind::Block => block,
            statement => Construct::new(SyntaxKind::Block, node.byte_range(), "", vec![statement]),
        }
    }

    fn function(self, node: Node) -> Option<Construct> {
        let inward = |it: &Node<'_>| it.child_by_field_name("parameters").is_some();
        let declarators = std::iter::successors(node.child_by_field_name("declarator"), inner_declarator);
        let signature = declarators.take(DEEPEST).find(inward)?;
        let name = self.text(signature.child_by_field_name("declarator")?).rsplit("::").next()?;
        let mut parts = self.with_children(SyntaxKind::Other, signature.child_by_field_name("parameters")?).parts;
        let declared = parts.iter().flat_map(|it| &it.parts).filter(|it| it.variable().is_some());
        let form = SyntaxKind::Function(declared.map(|it| it.word.clone()).collect());
        parts.retain(|it| it.form == SyntaxKind::Sequence);
        parts.push(self.read(node.child_by_field_name("body")?));
        Some(Construct::new(form, node.byte_range(), name, parts))
    }

    fn declare(self, declaration: Node, declarator: Node) -> Construct {
        let is_type = |it: &Node| it.end_byte() <= declarator.start_byte() && !it.kind().contains("declarator");
        let types = children(declaration).into_iter().filter(|it| is_type(it) && it.kind() != "identifier");
        let types = types.filter(|it| it.kind() != "field_identifier" && it.child_by_field_name("body").is_none());
        let type_name = Vec::from_iter(types.map(|it| self.text(it))).join(" ");
        let (mut variable, mut name) = (Variable { type_name, ..Variable::default() }, "");
        for part in std::iter::successors(Some(declarator), inner_declarator) {
            match part.kind() {
                "pointer_declarator" => variable.is_pointer = true,
                // `auto &[x, y]` names parts of a value, which are not followed.
                "structured_binding_declarator" => return self.with_children(SyntaxKind::Opaque, declarator),
                "reference_declarator" => variable.is_reference = true,
                // The prototype of a function, unless the type is a container that is given its length.
                "function_declarator" if !variable.type_name.contains('<') => variable.type_name = "function".into(),
                "array_declarator" => {
                    variable.extent = Some(part.child_by_field_name("size").map_or("", |it| self.text(it)).into());
                }
                _ => name = self.text(part),
            }
        }
        let value = declarator.child_by_field_name("value").map(|it| self.read(it));
        Construct::new(SyntaxKind::Declare(variable.into()), declarator.byte_range(), name, Vec::from_iter(value))
    }

    fn header(self, node: Node) -> Option<LoopHeader> {
        let closing = node.children(&mut node.walk()).find(|it| it.kind() == ")")?;
        Some(LoopHeader { span: node.start_byte()..closing.end_byte(), ..LoopHeader::default() })
    }

    fn counted(self, node: Node) -> Option<Construct> {
        let part = |name: &str| Some(self.read(node.child_by_field_name(name)?).bare().clone());
        let (start, test, update) = (part("initializer")?, part("condition")?, part("update")?);
        let (index, first) = match (&start.form, start.parts.as_slice()) {
            (SyntaxKind::Declare(_), [first]) => (&start.word, first),
            (SyntaxKind::Assign, [index, first]) if start.word == "=" && index.form == SyntaxKind::Name => {
                (&index.word, first)
            }
            _ => return None,
        };
        let is_on_index = |it: &Construct| it.parts.len() == 2 && it.parts[0].is(SyntaxKind::Name, index);
        let step = match update.parts.get(1).filter(|_| update.form == SyntaxKind::Assign && is_on_index(&update))? {
            step if update.word != "=" => (update.word.trim_end_matches('='), step),
            sum if sum.form == SyntaxKind::Binary && is_on_index(sum) => (sum.word.as_str(), &sum.parts[1]),
            _ => return None,
        };
        let step = match step {
            ("+", step) => step.clone(),
            ("-", step) => Construct::new(SyntaxKind::Unary, step.span.clone(), "-", vec![step.clone()]),
            _ => return None,
        };
        if !is_on_index(&test) || !["<", "<=", ">", ">=", "!="].contains(&test.word.as_str()) {
            return None;
        }
        let index_type = start.variable().map(|it| it.type_name.clone());
        let header = LoopHeader { index_type, comparison: test.word.clone(), ..self.header(node)? };
        let parts = vec![first.clone(), test.parts[1].clone(), step, self.block(node.child_by_field_name("body")?)];
        Some(Construct::new(SyntaxKind::Loop(header.into()), node.byte_range(), index, parts))
    }

    /// `for (auto &x : v)` is read as a loop whose body opens with `auto &x = v[index]`.
    fn over_container(self, node: Node) -> Option<Construct> {
        let mut element = self.declare(node, node.child_by_field_name("declarator")?);
        element.parts = vec![current_element(self.read(node.child_by_field_name("right")?), &element.word)];
        let body = self.block(node.child_by_field_name("body")?);
        Some(over_hidden_index(node.byte_range(), self.header(node)?.span, element, body))
    }
}

/// `for (auto p = v.begin(); p != v.end(); ++p)` is read as a loop whose body opens with `auto *p = &v[index]`.
fn over_iterator(counted: &Construct) -> Option<Construct> {
    let (header, name, body) = (counted.header()?, &counted.word, &counted.parts[3]);
    let container = |bound: &Construct, end: &str| match bound.parts.as_slice() {
        [method] if bound.form == SyntaxKind::Call && method.word.trim_start_matches('c') == end => {
            method.parts.first().cloned()
        }
        _ => None,
    };
    let (begun, ended) = (container(&counted.parts[0], "begin")?, container(&counted.parts[1], "end")?);
    let is_moved = body.all().any(|it| it.form == SyntaxKind::Assign && it.parts[0].bare().is(SyntaxKind::Name, name));
    (begun.is_like(&ended) && counted.parts[2].is(SyntaxKind::Number, "1") && !is_moved).then_some(())?;
    let pointer = Variable { type_name: header.index_type.clone()?, is_pointer: true, ..Variable::default() };
    let span = begun.span.clone();
    let address = Construct::new(SyntaxKind::Unary, span.clone(), "&", vec![current_element(begun, name)]);
    let declaration = Construct::new(SyntaxKind::Declare(pointer.into()), span, name, vec![address]);
    Some(over_hidden_index(counted.span.clone(), header.span.clone(), declaration, body.clone()))
}

/// It is named after the loop's variable, in a way that no source can.
fn hidden_index(variable: &str) -> String {
    format!("@{variable}")
}

fn current_element(container: Construct, variable: &str) -> Construct {
    let subscript = Construct::new(SyntaxKind::Name, 0..0, hidden_index(variable), Vec::new());
    Construct::new(SyntaxKind::Index, container.span.clone(), "", vec![container, subscript])
}

fn over_hidden_index(span: ByteRange, header: ByteRange, declaration: Construct, mut body: Construct) -> Construct {
    let index = hidden_index(&declaration.word);
    body.parts.insert(0, declaration);
    let header = LoopHeader { span: header, index_type: Some("size_t".into()), ..LoopHeader::default() };
    let parts = ["0", "0", "1"].map(Construct::implied).into_iter().chain([body]).collect();
    Construct::new(SyntaxKind::Loop(header.into()), span, index, parts)
}

fn inner_declarator<'a>(node: &Node<'a>) -> Option<Node<'a>> {
    node.child_by_field_name("declarator")
        .or_else(|| children(*node).pop().filter(|_| node.kind().ends_with("declarator")))
}
