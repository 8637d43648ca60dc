//! Chooses the proxy for an address from the environment, by curl's rules.
//!
//! ureq's own choice takes one variable for every scheme, passes over one that it cannot read, and
//! does not let a name in `NO_PROXY` cover the names below it.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq::Proxy;
use ureq::http::Uri;

/// It names the variable and not its value, which may hold a password.
#[derive(Debug, thiserror::Error)]
#[error(
    "{0} names no proxy that can be used; give an http, https, socks4, socks4a, socks5 or socks5h address"
)]
pub struct UnusableProxy(&'static str);

/// The proxy for `address` and the variable that names it; `None` to connect directly.
pub fn choose(
    address: &Uri,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Option<(&'static str, Proxy)>, UnusableProxy> {
    let first_set = |names: &[&'static str]| {
        names.iter().find_map(|&name| Some((name, variable(name).filter(|it| !it.trim().is_empty())?)))
    };
    let host = address.host().unwrap_or_default();
    if first_set(&["no_proxy", "NO_PROXY"]).is_some_and(|(_, list)| is_listed(host, &list)) {
        return Ok(None);
    }
    // curl leaves out HTTP_PROXY for the sake of CGI scripts, which skillvet is not.
    let own = match address.scheme_str() {
        Some("https") => ["https_proxy", "HTTPS_PROXY"],
        _ => ["http_proxy", "HTTP_PROXY"],
    };
    let chosen = first_set(&own).or_else(|| first_set(&["all_proxy", "ALL_PROXY"]));
    let read =
        |(name, value): (_, String)| Ok((name, Proxy::new(value.trim()).or(Err(UnusableProxy(name)))?));
    chosen.map(read).transpose()
}

/// `list` holds `*`, domains, addresses and networks.
fn is_listed(host: &str, list: &str) -> bool {
    let bare = |name: &str| name.trim_matches(['*', '.', '[', ']']).to_ascii_lowercase();
    let host = bare(host);
    let covers = |entry: &str| match host.parse::<IpAddr>() {
        Ok(ip) => bare(entry).parse() == Ok(ip) || entry.parse().is_ok_and(|net: IpNet| net.contains(&ip)),
        Err(_) => format!(".{host}").ends_with(&format!(".{}", bare(entry))),
    };
    list.split([',', ' ']).any(|entry| entry == "*" || covers(entry))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_schemes_variable_comes_before_the_general_one_and_lower_case_before_upper() {
        let chosen = |address: &str, set: &str| {
            let variable = |name: &str| set.split(' ').any(|it| it == name).then(|| "proxy:1".to_owned());
            choose(&address.parse().unwrap(), variable).unwrap().map_or("direct", |(name, _)| name)
        };
        assert_eq!(chosen("https://a.test", "ALL_PROXY HTTPS_PROXY http_proxy"), "HTTPS_PROXY");
        assert_eq!(chosen("https://a.test", "https_proxy HTTPS_PROXY"), "https_proxy");
        assert_eq!(chosen("https://a.test", "http_proxy ALL_PROXY"), "ALL_PROXY");
        assert_eq!(chosen("https://a.test", "http_proxy HTTP_PROXY"), "direct");
        assert_eq!(chosen("http://a.test", "https_proxy HTTPS_PROXY"), "direct");
        assert_eq!(chosen("http://a.test", "all_proxy HTTP_PROXY"), "HTTP_PROXY");
    }

    #[test]
    fn no_proxy_covers_a_domain_with_those_below_it_and_a_network() {
        let list = "Corp.test, .lab.test,,*.wiki.test 10.0.0.0/8,::1,0.1";
        for host in
            ["corp.test", "hub.CORP.test.", "lab.test", "a.b.lab.test", "a.wiki.test", "10.1.2.3", "[::1]"]
        {
            assert!(is_listed(host, list), "{host}");
        }
        for host in ["megacorp.test", "corp.test.example", "test", "127.0.0.1", "[::2]"] {
            assert!(!is_listed(host, list) && is_listed(host, "*"), "{host}");
        }
    }
}
