"""A paid campaign, played by simulated people through the site's HTTP interface."""
