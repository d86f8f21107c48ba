"""If I declare with this hand, or with this kind of hand, how many tricks do I take?"""
