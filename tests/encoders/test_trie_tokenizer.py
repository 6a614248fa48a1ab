import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers import Tokenizer, implementations

from vihje.encoders.trie_tokenizer import library_tokenize, open_tokenizer, save_tokenizer

KINDS = ["BertWordPieceTokenizer", "SentencePieceUnigramTokenizer", "ByteLevelBPETokenizer"]


@pytest.fixture(scope="module", params=KINDS)
def tokenizers(request, examples, tmp_path_factory):
    trained, folder = getattr(implementations, request.param)(), tmp_path_factory.mktemp("subwords")
    unknown = {"unk_token": "<unk>"} if "Unigram" in request.param else {}
    trained.train([str(examples / "indexed.tsv")], vocab_size=400, show_progress=False, **unknown)
    tokenizer = Tokenizer.from_str(trained.to_str())
    save_tokenizer(tokenizer, folder)
    assert (folder / "subwords.marisa").exists() == ("BPE" not in request.param)
    return open_tokenizer(folder), library_tokenize(tokenizer)


@given(st.text("aeiklnstuä K#.\n\0中😀▁", max_size=30))
@example("Yhtiö hakeutui konkurssiin [SEP] <unk><unk> " + "a" * 200)
def test_subwords_are_the_librarys(tokenizers, text):
    ours, theirs = tokenizers
    assert ours(text) == theirs(text)
