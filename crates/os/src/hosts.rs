//! Looks up a host's addresses as the rest of the system does, even from a static program.

use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::process::{Command, Stdio};

/// By its whole path, since `PATH` may lead into the workspace.
const GETENT: &str = "/usr/bin/getent";

/// Their port is 0.
pub fn addresses_of(host: &str) -> io::Result<Vec<SocketAddr>> {
    // A plug-in such as mDNS is built for the system's C library, and can crash a program that has its own.
    if has_own_glibc()
        && names_a_plugin(&std::fs::read_to_string("/etc/nsswitch.conf").unwrap_or_default())
        && let Ok(addresses) = ask_getent(host)
    {
        let unknown = || io::Error::other("the system's name service has no address for it");
        return Some(addresses).filter(|addresses| !addresses.is_empty()).ok_or_else(unknown);
    }
    Ok((host, 0).to_socket_addrs()?.collect())
}

fn has_own_glibc() -> bool {
    // SAFETY: the call takes a plain number. It gives the dynamic loader's address, if there is one.
    cfg!(target_env = "gnu") && unsafe { libc::getauxval(libc::AT_BASE) } == 0
}

fn names_a_plugin(nsswitch: &str) -> bool {
    let lines = nsswitch.lines().filter_map(|line| line.split('#').next()?.trim().strip_prefix("hosts"));
    let mut words = lines.flat_map(|line| line.split([':', ' ', '\t', '[', ']']));
    words.any(|word| !matches!(word, "" | "files" | "dns") && !word.contains('='))
}

fn ask_getent(host: &str) -> io::Result<Vec<SocketAddr>> {
    const BAD_USAGE: i32 = 64;
    let ask = |options: &[&str]| {
        Command::new(GETENT).args(options).args(["--", "ahosts", host]).env_clear().stdin(Stdio::null()).output()
    };
    // Without this option, which is new in glibc 2.37, a family that has no route is left out.
    let told = ask(&["--no-addrconfig"])?;
    let told = if told.status.code() == Some(BAD_USAGE) { ask(&[])? } else { told };
    let listing = String::from_utf8_lossy(&told.stdout);
    // They are numbers, so this looks nothing up. It also reads the scope of `fe80::1%eth0`.
    let address = |line: &str| (line.split(' ').next()?, 0).to_socket_addrs().ok()?.next();
    let mut addresses: Vec<_> = listing.lines().filter_map(address).collect();
    // Each is listed once for each kind of socket.
    addresses.dedup();
    Ok(addresses)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_files_and_dns_are_built_in() {
        for plain in ["", "hosts:\tfiles dns\n", "passwd: sss\nhosts: dns [!UNAVAIL=return] files # mdns\n#hosts: nis"]
        {
            assert!(!names_a_plugin(plain), "{plain}");
        }
        for extended in ["hosts: files mdns4_minimal [NOTFOUND=return] dns", " hosts:resolve"] {
            assert!(names_a_plugin(extended), "{extended}");
        }
    }

    #[test]
    fn each_address_that_getent_lists_is_taken_once() {
        assert_eq!(ask_getent("127.0.0.1").unwrap(), [SocketAddr::from(([127, 0, 0, 1], 0))]);
    }
}
