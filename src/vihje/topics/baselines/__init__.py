"""The classifiers of Leal (2020), which compare a document's vector with each label's."""
