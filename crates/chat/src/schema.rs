//! A schema in a form that servers can hold a model to.
//!
//! The dispatcher validates the answer against the real schema. So this one may allow more, and
//! leaves out what makes a server's grammar fail.

use std::collections::HashSet;
use std::fmt;

use mosaic_adapter::{Failure, Kind};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

/// A grammar spells a bound out as that many rules, and refuses to grow large.
const LARGEST_BOUND: f64 = 256.0;
/// Grammars refuse `true`, and take `{}` for an object.
const ANY_VALUE: &str = r#"{"type":["string","number","boolean","null","object","array"]}"#;
const SHAPES: [&str; 9] = ["type", "enum", "const", "$ref", "anyOf", "oneOf", "allOf", "properties", "items"];
const STRICT_KEYWORDS: [&str; 8] =
    ["type", "enum", "$ref", "required", "additionalProperties", "title", "description", "$schema"];

/// What a server is asked to hold the model to.
#[derive(Clone, Copy)]
pub enum Format<'a> {
    Schema(&'a Schema),
    /// Any JSON object.
    Object,
    Text,
}

pub struct Schema {
    json: Box<RawValue>,
    is_object: bool,
    is_strict: bool,
}

impl Schema {
    /// `None` if it gives the answer no shape, as `true` does.
    pub(crate) fn loosened(schema: &RawValue) -> Option<Self> {
        // Parsing also bounds the depth.
        let root: Value = serde_json::from_str(schema.get()).ok().filter(has_shape)?;
        let target = root["$ref"].as_str().and_then(|path| root.pointer(path.strip_prefix('#')?));
        let json = RawValue::from_string(loosen(schema)).ok()?;
        Some(Self {
            is_object: root["type"] == "object" || target.is_some_and(|target| target["type"] == "object"),
            is_strict: root["type"] == "object" && is_strict(&serde_json::from_str(json.get()).ok()?),
            json,
        })
    }

    /// With its keys in their order, which is the order that the model must write them in.
    pub fn json(&self) -> &RawValue {
        &self.json
    }

    /// Whether OpenAI's strict mode takes it: closed objects, with no optional property.
    pub fn is_strict(&self) -> bool {
        self.is_strict
    }

    /// From the closest fit to the loosest, without [`Format::Text`].
    pub(crate) fn formats(&self) -> impl Iterator<Item = Format<'_>> {
        [Format::Schema(self)].into_iter().chain(self.is_object.then_some(Format::Object))
    }

    /// Whether `refusal` is of this schema, and not of schemas as such or of something else.
    pub(crate) fn is_cause_of(&self, refusal: &Failure) -> bool {
        let words = crate::complaint::words_of(refusal).replace("json_schema", "");
        let phrases = ["schema", "grammar", "generate parser", "generate json", "validate json"];
        refusal.kind == Kind::EndpointRefused
            && (phrases.iter().any(|phrase| words.contains(phrase))
                || (!self.is_object && matches!(refusal.status, Some(400 | 422))))
    }
}

fn has_shape(schema: &Value) -> bool {
    SHAPES.iter().any(|keyword| schema.get(keyword).is_some())
}

/// Goes into unknown keywords too, since a `$ref` can point anywhere.
fn loosen(schema: &RawValue) -> String {
    if let Ok(list) = serde_json::from_str::<Vec<&RawValue>>(schema.get()) {
        return format!("[{}]", list.into_iter().map(loosen).collect::<Vec<_>>().join(","));
    }
    let Some(keywords) = members(schema) else { return schema.get().to_owned() };
    let opening = needs_opening(&keywords).then(|| ("additionalProperties".to_owned(), "true".to_owned()));
    let has_properties = keywords.iter().any(|(keyword, _)| keyword == "properties");
    let loosened = keywords.into_iter().filter_map(|(keyword, value)| {
        let is_large = || value.get().parse().is_ok_and(|bound: f64| bound > LARGEST_BOUND);
        let json = match keyword.as_str() {
            // `\d` crashes Ollama's runner, and a look-ahead its whole server.
            "pattern" if value.get().starts_with('"') => return None,
            "minLength" | "maxLength" | "minItems" | "maxItems" if is_large() => return None,
            // A grammar would follow these alone, and forget the properties.
            "anyOf" | "oneOf" if has_properties && are_only_conditions(value) => return None,
            "const" | "enum" | "default" | "examples" => value.get().to_owned(),
            "properties" | "$defs" | "definitions" => loosen_named(value),
            "items" => loosen_value(value),
            _ => loosen(value),
        };
        Some((keyword, json))
    });
    object(loosened.chain(opening))
}

fn are_only_conditions(branches: &RawValue) -> bool {
    serde_json::from_str::<Vec<Value>>(branches.get()).is_ok_and(|branches| !branches.iter().any(has_shape))
}

fn loosen_named(schemas: &RawValue) -> String {
    let Some(named) = members(schemas) else { return schemas.get().to_owned() };
    let possible = named.into_iter().filter(|(_, schema)| schema.get() != "false");
    object(possible.map(|(name, schema)| (name, loosen_value(schema))))
}

/// For a schema that is all that is said of a value.
fn loosen_value(schema: &RawValue) -> String {
    let is_shapeless = |keywords: Members<'_>| !keywords.iter().any(|(keyword, _)| SHAPES.contains(&keyword.as_str()));
    if members(schema).map_or(schema.get() == "true", is_shapeless) { ANY_VALUE.to_owned() } else { loosen(schema) }
}

/// Unless told otherwise, a grammar allows only the listed properties, even if others are needed.
fn needs_opening(keywords: &Members<'_>) -> bool {
    let get = |wanted| keywords.iter().find(|(keyword, _)| keyword == wanted).map(|&(_, value)| value);
    let Some(listed) = get("properties").and_then(members) else { return false };
    let required = get("required").and_then(|names| serde_json::from_str::<Vec<String>>(names.get()).ok());
    let listed: HashSet<_> = listed.iter().map(|(name, _)| name).collect();
    let requires_others = required.iter().flatten().any(|name| !listed.contains(name));
    get("additionalProperties").is_none() && (requires_others || get("patternProperties").is_some())
}

fn is_strict(schema: &Value) -> bool {
    let Some(keywords) = schema.as_object() else { return false };
    let allows =
        |name: &str| schema["type"] == name || schema["type"].as_array().is_some_and(|all| all.contains(&name.into()));
    let required: HashSet<_> = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let is_required = |name: &String| required.contains(name.as_str());
    let is_closed = schema["additionalProperties"] == false
        && schema["properties"].as_object().is_some_and(|properties| properties.keys().all(is_required));
    let is_supported = |(keyword, value): (&String, &Value)| match keyword.as_str() {
        "properties" | "$defs" => value.as_object().is_some_and(|named| named.values().all(is_strict)),
        "anyOf" => value.as_array().is_some_and(|list| list.iter().all(is_strict)),
        "items" => is_strict(value),
        keyword => STRICT_KEYWORDS.contains(&keyword),
    };
    (keywords.contains_key("type") || keywords.contains_key("anyOf") || keywords.contains_key("$ref"))
        && (!keywords.contains_key("$ref") || keywords.len() == 1)
        && (!allows("object") || is_closed)
        && (!allows("array") || keywords.contains_key("items"))
        && keywords.iter().all(is_supported)
}

/// An object's members in their order, each value as it was written.
type Members<'a> = Vec<(String, &'a RawValue)>;

fn members(json: &RawValue) -> Option<Members<'_>> {
    struct InOrder;

    impl<'a> Visitor<'a> for InOrder {
        type Value = Members<'a>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }

    json.deserialize_map(InOrder).ok()
}

fn object(members: impl Iterator<Item = (String, String)>) -> String {
    let members: Vec<_> = members.map(|(name, json)| format!("{}:{json}", Value::from(name))).collect();
    format!("{{{}}}", members.join(","))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn schema(json: &str) -> Option<Schema> {
        Schema::loosened(serde_json::from_str(json).unwrap())
    }

    #[test]
    fn order_numbers_and_data_are_kept() {
        let json = r#"{"properties":{"z":{"const":{"pattern":"a"}},"pattern":{"type":"integer","maximum":123456789012345678901234567890}}}"#;
        assert_eq!(schema(json).unwrap().json().get(), json);
    }

    #[test]
    fn what_breaks_a_grammar_is_left_out() {
        for (json, loosened) in [
            (
                r#"{"type":"string","pattern":"^\\d$","minLength":2,"maxLength":1e5}"#,
                r#"{"type":"string","minLength":2}"#,
            ),
            (
                r##"{"$ref":"#/x/0","x":[{"type":"string","pattern":""}]}"##,
                r##"{"$ref":"#/x/0","x":[{"type":"string"}]}"##,
            ),
            (r#"{"properties":{"a":true,"b":false,"c":{"not":{}}}}"#, r#"{"properties":{"a":ANY,"c":ANY}}"#),
            (r#"{"properties":{},"oneOf":[{"required":["a"]}]}"#, r#"{"properties":{}}"#),
            (r#"{"items":{}}"#, r#"{"items":ANY}"#),
            (
                r#"{"properties":{},"required":["a"]}"#,
                r#"{"properties":{},"required":["a"],"additionalProperties":true}"#,
            ),
        ] {
            assert_eq!(schema(json).unwrap().json().get(), loosened.replace("ANY", ANY_VALUE));
        }
        assert!(["true", "{}", r#"{"title":"a"}"#].into_iter().all(|json| schema(json).is_none()));
    }

    #[test]
    fn a_great_many_required_properties_are_each_looked_at_once() {
        let names: Vec<_> = (0..50_000).map(|number| format!("\"p{number}\"")).collect();
        let properties = names.iter().map(|name| format!(r#"{name}:{{"type":"null"}}"#)).collect::<Vec<_>>().join(",");
        let object = format!(r#""type":"object","properties":{{{properties}}},"required":[{}]"#, names.join(","));
        assert!(schema(&format!(r#"{{{object},"additionalProperties":false}}"#)).unwrap().is_strict());
    }

    #[test]
    fn only_closed_objects_are_strict() {
        let is_strict = |property: &str, required: &str| {
            let closed = r#""type":"object","additionalProperties":false"#;
            schema(&format!(r#"{{{closed},"properties":{{"a":{property}}},"required":[{required}]}}"#))
                .unwrap()
                .is_strict()
        };
        assert!(is_strict(r#"{"anyOf":[{"type":"null"},{"type":"array","items":{"type":"string"}}]}"#, r#""a""#));
        assert!(!is_strict(r#"{"type":"string"}"#, ""));
        for property in
            [r#"{"type":["object","null"]}"#, r#"{"type":"array"}"#, r#"{"type":"string","not":{}}"#, "true"]
        {
            assert!(!is_strict(property, r#""a""#), "{property}");
        }
    }
}
