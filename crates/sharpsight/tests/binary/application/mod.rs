//! What startup code makes of an application.

mod authorization;
mod review;
mod routes;
mod services;

use serde_json::json;

use crate::harness::Checkout;
use crate::system::web;

fn routes(checkout: &Checkout) -> String {
    checkout.call("find_entrypoints", json!({"sections": "routes"}))
}

fn request(checkout: &Checkout, query: &str) -> String {
    checkout.call("find_entrypoints", json!({"query": query}))
}
