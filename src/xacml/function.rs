//! The standard functions: what each identifier means, and the types that it takes.

use std::cmp::Ordering;

use super::value::DataType::{
    self, AnyUri, Boolean, Date, DateTime, DayTimeDuration, DnsName, Double, Integer, IpAddress,
    Rfc822Name, String as Text, Time, X500Name, YearMonthDuration,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    One(DataType),
    Bag(DataType),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantifier {
    Any,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Equal,
    EqualIgnoringCase,
    /// True for this ordering, and for equality if the flag is set.
    Compare(Ordering, bool),
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Abs,
    Round,
    Floor,
    Convert(DataType),
    Trim,
    LowerCase,
    Concatenate,
    StartsWith,
    EndsWith,
    Contains,
    Substring,
    Regexp,
    MatchName,
    MatchMailbox,
    /// Moves a date by a duration, forwards or backwards.
    Shift(i32),
    TimeInRange,
    And,
    Or,
    NOf,
    Not,
    OneAndOnly,
    BagSize,
    IsIn,
    Bag,
    Intersection,
    Union,
    AtLeastOne,
    Subset,
    SetEquals,
    /// Over the first bag among the arguments, and over the others.
    Quantify(Quantifier, Quantifier),
    Map,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub id: String,
    pub operation: Operation,
    /// Empty for the functions that take a function, whose types follow from it.
    pub takes: Vec<Type>,
    /// The type of any number of further arguments.
    pub more: Option<Type>,
    pub gives: Type,
}

type Signature = (Operation, Vec<Type>, Option<Type>, Type);

impl Function {
    pub fn from_id(id: &str) -> Option<Self> {
        let (version, name) = id
            .strip_prefix("urn:oasis:names:tc:xacml:")?
            .split_once(":function:")?;
        let (operation, takes, more, gives) = untyped(name)
            .or_else(|| typed(name))
            .filter(|_| ["1.0", "2.0", "3.0"].contains(&version))?;
        Some(Self {
            id: id.into(),
            operation,
            takes,
            more,
            gives,
        })
    }

    /// A function of XACML 1.0 or, for `time-in-range`, 2.0.
    pub fn named(name: &str) -> Self {
        let version = if name == "time-in-range" {
            "2.0"
        } else {
            "1.0"
        };
        Self::from_id(&format!(
            "urn:oasis:names:tc:xacml:{version}:function:{name}"
        ))
        .unwrap_or_else(|| panic!("{name} is a standard function"))
    }
}

fn plain(operation: Operation, takes: &[DataType], gives: DataType) -> Signature {
    (
        operation,
        takes.iter().copied().map(Type::One).collect(),
        None,
        Type::One(gives),
    )
}

fn variadic(operation: Operation, takes: &[DataType], kind: DataType) -> Signature {
    (
        operation,
        takes.iter().copied().map(Type::One).collect(),
        Some(Type::One(kind)),
        Type::One(kind),
    )
}

fn untyped(name: &str) -> Option<Signature> {
    use Quantifier::{All, Any};
    let quantified = |first, rest| plain(Operation::Quantify(first, rest), &[], Boolean);
    Some(match name {
        "and" => variadic(Operation::And, &[], Boolean),
        "or" => variadic(Operation::Or, &[], Boolean),
        "n-of" => variadic(Operation::NOf, &[Integer], Boolean),
        "not" => plain(Operation::Not, &[Boolean], Boolean),
        "round" => plain(Operation::Round, &[Double], Double),
        "floor" => plain(Operation::Floor, &[Double], Double),
        "any-of" | "any-of-any" => quantified(Any, Any),
        "all-of" | "all-of-all" => quantified(All, All),
        "all-of-any" => quantified(All, Any),
        "any-of-all" => quantified(Any, All),
        "map" => plain(Operation::Map, &[], Boolean),
        "uri-string-concatenate" => (
            Operation::Concatenate,
            vec![Type::One(AnyUri)],
            Some(Type::One(Text)),
            Type::One(AnyUri),
        ),
        _ => return None,
    })
}

/// The functions whose names start with a data type.
fn typed(name: &str) -> Option<Signature> {
    let (kind, rest) = name.split_once('-')?;
    let kind = DataType::from_name(kind)?;
    let (one, bag, yes_or_no) = (Type::One(kind), Type::Bag(kind), Type::One(Boolean));
    let (is_number, is_text) = (
        matches!(kind, Integer | Double),
        matches!(kind, Text | AnyUri),
    );
    let is_ordered = is_number || matches!(kind, Text | Time | Date | DateTime);
    let compare = |ordering, or_equal| {
        plain(
            Operation::Compare(ordering, or_equal),
            &[kind, kind],
            Boolean,
        )
    };
    Some(match rest {
        "equal" => plain(Operation::Equal, &[kind, kind], Boolean),
        "one-and-only" => (Operation::OneAndOnly, vec![bag], None, one),
        "bag-size" => (Operation::BagSize, vec![bag], None, Type::One(Integer)),
        "is-in" => (Operation::IsIn, vec![one, bag], None, yes_or_no),
        "bag" => (Operation::Bag, Vec::new(), Some(one), bag),
        "intersection" => (Operation::Intersection, vec![bag, bag], None, bag),
        "union" => (Operation::Union, vec![bag, bag], Some(bag), bag),
        "at-least-one-member-of" => (Operation::AtLeastOne, vec![bag, bag], None, yes_or_no),
        "subset" => (Operation::Subset, vec![bag, bag], None, yes_or_no),
        "set-equals" => (Operation::SetEquals, vec![bag, bag], None, yes_or_no),
        "greater-than" if is_ordered => compare(Ordering::Greater, false),
        "greater-than-or-equal" if is_ordered => compare(Ordering::Greater, true),
        "less-than" if is_ordered => compare(Ordering::Less, false),
        "less-than-or-equal" if is_ordered => compare(Ordering::Less, true),
        "add" if is_number => variadic(Operation::Add, &[kind, kind], kind),
        "multiply" if is_number => variadic(Operation::Multiply, &[kind, kind], kind),
        "subtract" if is_number => plain(Operation::Subtract, &[kind, kind], kind),
        "divide" if is_number => plain(Operation::Divide, &[kind, kind], kind),
        "mod" if kind == Integer => plain(Operation::Modulo, &[kind, kind], kind),
        "abs" if is_number => plain(Operation::Abs, &[kind], kind),
        "to-double" if kind == Integer => plain(Operation::Convert(Double), &[kind], Double),
        "to-integer" if kind == Double => plain(Operation::Convert(Integer), &[kind], Integer),
        "from-string" => plain(Operation::Convert(kind), &[Text], kind),
        "equal-ignore-case" if kind == Text => {
            plain(Operation::EqualIgnoringCase, &[kind, kind], Boolean)
        }
        "normalize-space" if kind == Text => plain(Operation::Trim, &[kind], kind),
        "normalize-to-lower-case" if kind == Text => plain(Operation::LowerCase, &[kind], kind),
        "concatenate" if kind == Text => variadic(Operation::Concatenate, &[kind, kind], kind),
        "starts-with" if is_text => plain(Operation::StartsWith, &[Text, kind], Boolean),
        "ends-with" if is_text => plain(Operation::EndsWith, &[Text, kind], Boolean),
        "contains" if is_text => plain(Operation::Contains, &[Text, kind], Boolean),
        "substring" if is_text => plain(Operation::Substring, &[kind, Integer, Integer], Text),
        "regexp-match"
            if is_text || matches!(kind, IpAddress | DnsName | Rfc822Name | X500Name) =>
        {
            plain(Operation::Regexp, &[Text, kind], Boolean)
        }
        "match" if kind == X500Name => plain(Operation::MatchName, &[kind, kind], Boolean),
        "match" if kind == Rfc822Name => plain(Operation::MatchMailbox, &[Text, kind], Boolean),
        "in-range" if kind == Time => plain(Operation::TimeInRange, &[kind; 3], Boolean),
        _ => match rest
            .split_once('-')
            .and_then(|(verb, other)| Some((verb, DataType::from_name(other)?)))?
        {
            ("from", other) if kind == Text => plain(Operation::Convert(Text), &[other], Text),
            (verb @ ("add" | "subtract"), span)
                if matches!(
                    (kind, span),
                    (DateTime, DayTimeDuration) | (DateTime | Date, YearMonthDuration)
                ) =>
            {
                plain(
                    Operation::Shift(if verb == "add" { 1 } else { -1 }),
                    &[kind, span],
                    kind,
                )
            }
            _ => return None,
        },
    })
}
