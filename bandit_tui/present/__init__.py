"""What each chart and table holds, decided once as a plain value. Renderers only draw it."""
