"""CSV files, as spreadsheets save and open them."""
