//! HTTP to one endpoint. Calls block: the runtime is this module's own affair.

mod headers;
mod resolver;
mod response;
mod tls;

use std::error::Error;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant, SystemTime};
use std::{io, iter};

use mosaic_adapter::{Endpoint, Failure, Kind, Proxy, Settings};
use reqwest::RequestBuilder;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::runtime::Runtime;

use crate::complaint::{self, Complaint};
pub(crate) use response::{Flow, Response};

const CONNECT_TIME: Duration = Duration::from_secs(30);
/// The status is already known, so the words that go with it are not worth a long wait.
const COMPLAINT_TIME: Duration = Duration::from_secs(2);
const LOOKUP_TIME: Duration = Duration::from_secs(5);
const LOOKUP_BYTES: usize = 8 << 20;

/// Talks to the endpoint, and to nothing else but the configured proxy.
pub struct Client {
    http: reqwest::Client,
    runtime: Runtime,
    endpoint: Endpoint,
    proxy: Option<Proxy>,
    /// When all look-ups together must be over.
    deadline: Option<Instant>,
}

impl Client {
    pub fn new(endpoint: Endpoint, settings: &Settings) -> Result<Self, Failure> {
        let proxy = settings.proxy.clone().filter(|_| !endpoint.is_loopback());
        let uses_tls = endpoint.scheme() == "https" || proxy.as_ref().is_some_and(|p| p.url().starts_with("https:"));
        let loopback: [SocketAddr; 2] = [(Ipv4Addr::LOCALHOST, 0).into(), (Ipv6Addr::LOCALHOST, 0).into()];
        let mut builder = reqwest::Client::builder()
            .tls_backend_preconfigured(tls::config(uses_tls)?)
            .default_headers(headers::for_requests(settings)?)
            .dns_resolver(resolver::Resolver)
            .resolve_to_addrs("localhost", &loopback)
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .no_proxy()
            .connect_timeout(CONNECT_TIME)
            // By default, a request that a busy server leaves unread for 30 s would fail.
            .tcp_user_timeout(None)
            // Nothing runs between requests, so nothing would notice that the server has hung up.
            .pool_max_idle_per_host(0);
        if let Some(proxy) = &proxy {
            let unusable = |_| Kind::InvalidConfig.because(format!("cannot use the proxy {proxy}"));
            builder = builder.proxy(reqwest::Proxy::all(proxy.url()).map_err(unusable)?);
        }
        let unready = |error: &(dyn Error + 'static)| {
            Kind::AdapterFailed.because(format!("cannot set up HTTP: {}", root_cause(error)))
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        Ok(Self {
            http: builder.build().map_err(|error| unready(&error))?,
            runtime: runtime.map_err(|error| unready(&error))?,
            endpoint,
            proxy,
            deadline: None,
        })
    }

    /// Gives `inquire` a client whose look-ups take a few seconds in all.
    pub fn briefly<T>(endpoint: Endpoint, settings: &Settings, inquire: impl FnOnce(&Self) -> T) -> Result<T, Failure> {
        let client = Self { deadline: Some(Instant::now() + LOOKUP_TIME), ..Self::new(endpoint, settings)? };
        let outcome = inquire(&client);
        // Dropping it would wait for a name server that does not answer.
        client.runtime.shutdown_background();
        Ok(outcome)
    }

    /// The one look-up that a wrapped runtime's adapter makes itself.
    pub fn look_up_once(endpoint: &Endpoint, settings: &Settings, path: &str) -> Result<Value, Failure> {
        Self::briefly(endpoint.clone(), settings, |client| client.look_up(path))?
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// Fetches a small JSON document, within a few seconds.
    pub fn look_up<T: DeserializeOwned>(&self, path: &str) -> Result<T, Failure> {
        self.fetch(self.http.get(self.url(path)), path)
    }

    /// Like [`Self::look_up`], for a path that wants a question posted.
    pub fn look_up_with<T: DeserializeOwned>(&self, path: &str, question: &Value) -> Result<T, Failure> {
        self.fetch(self.http.post(self.url(path)).body(question.to_string()), path)
    }

    fn fetch<T: DeserializeOwned>(&self, request: RequestBuilder, path: &str) -> Result<T, Failure> {
        let time = self.deadline.map_or(LOOKUP_TIME, |deadline| deadline.saturating_duration_since(Instant::now()));
        let (body, is_whole) = self.send(request.timeout(time))?.read_up_to(LOOKUP_BYTES, time);
        if !is_whole && body.len() <= LOOKUP_BYTES {
            return Err(Kind::ResponseIncomplete.because(format!("{} did not finish sending {path}", self.endpoint)));
        }
        let unexpected = |_| format!("{} sent something else than the JSON of {path}", self.endpoint);
        serde_json::from_slice(&body).map_err(|error| Kind::ResponseNotJson.because(unexpected(error)))
    }

    pub(crate) fn post(&self, path: &str, json: Vec<u8>) -> Result<Response<'_>, Failure> {
        self.send(self.http.post(self.url(path)).body(json))
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.endpoint.url())
    }

    /// Any status but success is a failure.
    fn send(&self, request: RequestBuilder) -> Result<Response<'_>, Failure> {
        let sent = self.runtime.block_on(async { request.send().await });
        let head = sent.map_err(|error| self.unreachable(&error))?;
        let status = head.status();
        if status.is_success() {
            return Ok(Response::new(&self.runtime, head));
        }
        let retry_after_ms = headers::retry_after_ms(head.headers(), SystemTime::now());
        let forbids_retry = head.headers().get("x-should-retry").is_some_and(|value| value == "false");
        let path = head.url().path().to_owned();
        let (body, is_whole) = if status.is_redirection() {
            // Its body is a link, with a path.
            (Vec::new(), true)
        } else {
            Response::new(&self.runtime, head).read_up_to(complaint::LONGEST_BYTES, COMPLAINT_TIME)
        };
        let mut failure = Complaint::read(Some(status.as_u16()), &body, is_whole).into_failure(&self.endpoint);
        // Web frameworks quote the path that they could not serve, and it can hold a secret.
        failure.message = failure.message.replace(&path, "/…");
        failure.retry_after_ms = retry_after_ms;
        Err(if forbids_retry { failure.permanent() } else { failure })
    }

    fn unreachable(&self, error: &reqwest::Error) -> Failure {
        let via = self.proxy.as_ref().map(|proxy| format!(" through the proxy {proxy}")).unwrap_or_default();
        let peer = format!("{}{via}", self.endpoint);
        causes(error).find_map(|cause| tls::failure(cause.downcast_ref()?, &peer)).unwrap_or_else(|| {
            let what = if error.is_connect() { "cannot connect to" } else { "got no answer from" };
            let is_late = error.is_timeout() && self.deadline.is_some();
            let cause = if is_late { format!("{} s have passed", LOOKUP_TIME.as_secs()) } else { root_cause(error) };
            Kind::EndpointUnreachable.because(format!("{what} {peer}: {cause}"))
        })
    }
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    iter::successors(Some(error), |&error| match error.downcast_ref::<io::Error>() {
        // Its `source` skips the error that it wraps.
        Some(error) => error.get_ref().map(|inner| inner as _),
        None => error.source(),
    })
}

/// The innermost cause. reqwest's own errors are left out, because they show the whole URL.
fn root_cause(error: &(dyn Error + 'static)) -> String {
    let cause = causes(error).filter(|cause| !cause.is::<reqwest::Error>()).last();
    cause.map_or_else(|| "the cause is unknown".to_owned(), ToString::to_string)
}
