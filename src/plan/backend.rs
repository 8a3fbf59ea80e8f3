//! Where a request goes, and with which key.

use std::net::Ipv6Addr;

use mosaic_contract::endpoint::{self, Endpoint, Proxy, Reach};
use mosaic_contract::redact::Redactor;
use mosaic_contract::vars;
use secrecy::SecretString;

use crate::catalog::{Manifest, Network};
use crate::resolve::{Resolved, Source};
use crate::{Result, input, invalid};

pub struct Backend {
    /// Absent when only the adapter knows it.
    pub endpoint: Option<Endpoint>,
    /// Absent for a loopback endpoint.
    pub proxy: Option<Proxy>,
    pub key: Option<Key>,
    /// The variable that should hold a key, if the settings or a hosted provider name one.
    pub expected_key: Option<String>,
}

pub struct Key {
    pub variable: String,
    pub value: SecretString,
}

impl Backend {
    /// Also fills `base_url` in from the manifest, and writes it in its checked form.
    pub(super) fn choose(manifest: &Manifest, resolved: &mut Resolved) -> Result<Self> {
        let provider = resolved.settings.provider.as_mut().and_then(|name| {
            let alike = || manifest.providers.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
            let (known, provider) = manifest.providers.get_key_value(name).or_else(alike)?;
            name.clone_from(known);
            Some(provider)
        });
        let provider_endpoint =
            provider.and_then(|provider| provider.base_url.as_deref()).map(Endpoint::parse).transpose()?;
        let endpoint = match &resolved.settings.base_url {
            Some(url) => Some(Endpoint::parse(url)?),
            None => {
                let own = provider_endpoint.clone().map(|endpoint| (endpoint, Source::Manifest));
                let (endpoint, source) = if provider.is_some() { own } else { declared_endpoint(manifest)? }.unzip();
                resolved.sources.extend(source.map(|source| ("base_url", source)));
                endpoint
            }
        };
        let settings = &mut resolved.settings;
        settings.base_url = endpoint.as_ref().map(|endpoint| endpoint.url().to_owned());
        if let Some(endpoint) = &endpoint {
            let reach =
                if matches!(manifest.network, Network::None | Network::Local) { Reach::Local } else { Reach::Https };
            endpoint::permit(endpoint, reach, &settings.trusted_hosts)?;
        }
        let proxy = settings.proxy.as_deref().map(Proxy::parse).transpose()?;
        let proxy = proxy.filter(|_| !endpoint.as_ref().is_some_and(Endpoint::is_loopback));
        settings.proxy = proxy.as_ref().map(|proxy| proxy.url().to_owned());

        let uses_own_url = endpoint == provider_endpoint && !resolved.is_explicit("api_key_env");
        let provider_variable = provider.and_then(|provider| provider.api_key_env.as_ref()).filter(|_| uses_own_url);
        let key = first_key(provider_variable.into_iter().chain([&resolved.settings.api_key_env]))?;
        let named =
            Some(&resolved.settings.api_key_env).filter(|name| resolved.is_explicit("api_key_env") && !name.is_empty());
        let hosted = provider_variable.filter(|_| !endpoint.as_ref().is_some_and(Endpoint::is_loopback));
        Ok(Self { expected_key: named.or(hosted).cloned(), endpoint, proxy, key })
    }
}

fn first_key<'a>(variables: impl Iterator<Item = &'a String>) -> Result<Option<Key>> {
    for variable in variables.filter(|name| !name.is_empty()) {
        if !super::environment::is_variable_name(variable) || Redactor::default().redact(variable) != *variable {
            // Not quoted: it is most likely the key itself.
            return Err(invalid("api_key_env must be the name of a variable, not a key")
                .with_hint(format!("put the key in {}, or in the variable that api_key_env names", vars::API_KEY)));
        }
        match input::variable(variable)?.as_deref().map(str::trim) {
            None | Some("") => {}
            Some(key) if key.contains(char::is_control) => {
                return Err(invalid(format!("the key in {variable} holds a line end or another control character")));
            }
            Some(key) => return Ok(Some(Key { variable: variable.clone(), value: key.into() })),
        }
    }
    Ok(None)
}

fn declared_endpoint(manifest: &Manifest) -> Result<Option<(Endpoint, Source)>> {
    let default = manifest.base_url.as_deref().map(Endpoint::parse).transpose()?;
    if let Some(name) = &manifest.base_url_env
        && let Some(value) = input::variable(name)?
        && let Some(url) = complete(&value, default.as_ref())
    {
        return Ok(Some((endpoint::parse_as(name, &url)?, Source::Variable(name.clone()))));
    }
    Ok(default.map(|endpoint| (endpoint, Source::Manifest)))
}

/// Makes a URL of an address as servers take one: `host`, `:1234`, `::1`, `host:1234/prefix`.
fn complete(address: &str, default: Option<&Endpoint>) -> Option<String> {
    let address = Some(address.trim().trim_matches(['"', '\'']).trim()).filter(|address| !address.is_empty())?;
    if address.contains("://") {
        return Some(address.to_owned());
    }
    let (authority, path) = address.split_at(address.find('/').unwrap_or(address.len()));
    let mut authority = match authority {
        _ if authority.parse::<Ipv6Addr>().is_ok() => format!("[{authority}]"),
        _ if authority.starts_with(':') => format!("127.0.0.1{authority}"),
        _ => authority.to_owned(),
    };
    if let Some(default) = default.filter(|_| authority.ends_with(']') || !authority.contains(':')) {
        authority = format!("{authority}:{}", default.port());
    }
    Some(format!("{}://{authority}{path}", default.map_or("http", Endpoint::scheme)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_borrows_only_what_it_lacks() {
        let default = Endpoint::parse("http://127.0.0.1:11434").unwrap();
        for (address, url) in [
            ("gpu", "http://gpu:11434"),
            (" \"gpu:1/a\" ", "http://gpu:1/a"),
            (":1234", "http://127.0.0.1:1234"),
            ("::1", "http://[::1]:11434"),
            ("[::1]", "http://[::1]:11434"),
            ("[::1]:7", "http://[::1]:7"),
            ("https://gpu", "https://gpu"),
        ] {
            assert_eq!(complete(address, Some(&default)).as_deref(), Some(url));
        }
        assert_eq!(complete(" '' ", Some(&default)), None);
    }
}
