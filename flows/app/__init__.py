"""`unrender review`: a local web application in which the user corrects pages."""
