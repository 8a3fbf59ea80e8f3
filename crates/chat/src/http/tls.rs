//! Whom to trust over https, and what to say when that fails.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use mosaic_adapter::{Failure, Kind};
use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use rustls_native_certs::load_certs_from_paths;

const CERT_FILE: &str = "SSL_CERT_FILE";

/// Loading the roots is a large part of a call, so only `uses_tls` does it.
pub(super) fn config(uses_tls: bool) -> Result<ClientConfig, Failure> {
    #[expect(deprecated, reason = "aws-lc, the alternative, is slower to start and doubles the time to build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let builder = ClientConfig::builder_with_provider(Arc::clone(&provider)).with_safe_default_protocol_versions();
    let builder = builder.expect("ring has the default versions");
    let builder = if uses_tls {
        builder.dangerous().with_custom_certificate_verifier(Arc::new(Trust::load(provider)?))
    } else {
        builder.with_root_certificates(RootCertStore::empty())
    };
    Ok(builder.with_no_client_auth())
}

/// rustls's own verifier, twice. The system's folders mostly repeat its bundle, a file a root, so
/// they are read only for a certificate that the bundle does not vouch for.
#[derive(Debug)]
struct Trust {
    first: Arc<WebPkiServerVerifier>,
    with_folders: OnceLock<Option<Arc<WebPkiServerVerifier>>>,
    roots: Roots,
}

#[derive(Debug)]
struct Roots {
    bundle: Arc<RootCertStore>,
    folders: Vec<PathBuf>,
    provider: Arc<CryptoProvider>,
}

impl Trust {
    fn load(provider: Arc<CryptoProvider>) -> Result<Self, Failure> {
        let roots = Roots::find(provider)?;
        let first =
            roots.verifier(Arc::clone(&roots.bundle)).or_else(|| roots.verifier_with_folders()).ok_or_else(|| {
                Kind::InvalidConfig
                    .because("https needs root certificates, and this system has none")
                    .with_hint(format!("install ca-certificates, or set {CERT_FILE}"))
            })?;
        Ok(Self { first, with_folders: OnceLock::new(), roots })
    }
}

impl Roots {
    /// As in OpenSSL, `SSL_CERT_FILE` stands in for the system's bundle, and its folders still count.
    fn find(provider: Arc<CryptoProvider>) -> Result<Self, Failure> {
        let system = openssl_probe::probe();
        let named = std::env::var_os(CERT_FILE).filter(|file| !file.is_empty()).map(PathBuf::from);
        let found = load_certs_from_paths(named.as_deref().or(system.cert_file.as_deref()), None);
        let mut bundle = RootCertStore::empty();
        bundle.add_parsable_certificates(found.certs);
        if let Some(file) = named.filter(|_| bundle.is_empty()) {
            let empty = format!("{} has no PEM certificate", file.display());
            let problem = found.errors.first().map_or(empty, ToString::to_string);
            return Err(Kind::InvalidConfig.because(format!("{CERT_FILE}: {problem}")));
        }
        Ok(Self { bundle: bundle.into(), folders: system.cert_dir, provider })
    }

    fn verifier_with_folders(&self) -> Option<Arc<WebPkiServerVerifier>> {
        let mut all = RootCertStore::clone(&self.bundle);
        for folder in &self.folders {
            all.add_parsable_certificates(load_certs_from_paths(None, Some(folder)).certs);
        }
        self.verifier(all.into())
    }

    /// Nothing if there is no root.
    fn verifier(&self, roots: Arc<RootCertStore>) -> Option<Arc<WebPkiServerVerifier>> {
        WebPkiServerVerifier::builder_with_provider(roots, Arc::clone(&self.provider)).build().ok()
    }
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        self.first.verify_server_cert(own, chain, name, ocsp, now).or_else(|refusal| {
            let second = self.with_folders.get_or_init(|| self.roots.verifier_with_folders());
            second.as_ref().ok_or(refusal)?.verify_server_cert(own, chain, name, ocsp, now)
        })
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.first.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.first.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.first.supported_verify_schemes()
    }
}

/// The failure for a TLS error that trying again would not cure.
pub(super) fn failure(error: &rustls::Error, peer: &str) -> Option<Failure> {
    let (message, hint) = match error {
        rustls::Error::InvalidCertificate(problem) => (
            format!("cannot trust the TLS certificate of {peer}: {problem}"),
            format!("if a private authority signed it, set {CERT_FILE} to that authority's certificate"),
        ),
        rustls::Error::InvalidMessage(_) => {
            (format!("{peer} does not speak TLS"), "check whether the URL should start with http://".to_owned())
        }
        _ => return None,
    };
    Some(Kind::EndpointUnreachable.because(message).with_hint(hint).permanent())
}
