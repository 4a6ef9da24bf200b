"""UCI, Hub and Gomocup: their wire formats, and the outside engines that speak them."""
