mod assignments;
mod captures;
mod primary_parameters;
mod references;

use super::check;
