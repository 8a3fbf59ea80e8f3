//! Names are looked up through `mosaic_os`, which a static program needs.

use reqwest::dns::{Addrs, Name, Resolve, Resolving};

pub(super) struct Resolver;

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let addresses = tokio::task::spawn_blocking(move || mosaic_os::addresses_of(name.as_str())).await??;
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}
