"""What users take away: tables, figures and the report."""
