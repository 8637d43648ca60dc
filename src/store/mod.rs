//! Rulings, their validation, the view and the transaction.
