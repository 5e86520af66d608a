import pytest
from shop import Shop


@pytest.fixture
def shop(site, tmp_path):
    shop = Shop(site, tmp_path / "out")
    shop.sell(a=10, b=20, c=30)
    return shop
