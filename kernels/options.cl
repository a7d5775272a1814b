// The price of a call option by Black and Scholes, which is mostly maths builtins. Each has a
// price, a strike, a volatility and an interest rate, and is averaged over 16 dates of expiry.
//
//   clpipe run options.cl options --global=65536 in:float4:65536=random out:float:65536

float normal_below(float x)
{
    return 0.5f * erfc(-x * M_SQRT1_2_F);
}

kernel void options(global const float4 *terms, global float *prices)
{
    size_t i = get_global_id(0);
    float price = 1 + terms[i].x, strike = 1 + terms[i].y;
    float volatility = 0.1f + terms[i].z, rate = 0.1f * terms[i].w, sum = 0;

    for (int date = 1; date <= 16; date++) {
        float years = 0.25f * date, spread = volatility * sqrt(years);
        float discounted = strike * exp(-rate * years);
        float d = log(price / discounted) / spread + 0.5f * spread;
        sum += price * normal_below(d) - discounted * normal_below(d - spread);
    }
    prices[i] = sum / 16;
}
