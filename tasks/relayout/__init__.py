"""The layout changer of Hadi et al.: one page's content in another page's design."""
