//! One thing that a regulation asks for.

use crate::policy::Control;

#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    pub id: String,
    pub citation: String,
    pub text: String,
    pub control: Option<Control>,
}
