//! `everyway bench`.
